import { packageOf } from '../record/process/callers';

/** Playwright's own looks into modules and its starts of browsers are not the test's. What else it reads is. */
export function isPlaywright(caller: string): boolean {
  return /^playwright(-core)?$/.test(packageOf(caller));
}
