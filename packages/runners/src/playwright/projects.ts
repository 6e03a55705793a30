import type { FullProject } from '@playwright/test';
import { escapeRegExp } from '../probe/match';

/** The browser of a project whose pages cannot be recorded, as a phrase such as `firefox`. */
export function unrecordedBrowser({ use }: Pick<FullProject, 'use'>): string | undefined {
  const name = use.browserName ?? use.defaultBrowserType ?? 'chromium';
  if (name !== 'chromium') return name;
  return use.connectOptions || process.env['PW_TEST_CONNECT_WS_ENDPOINT'] ? 'a remote browser' : undefined;
}

/** The projects that Playwright runs for these: the projects themselves, their set-up and their teardown. */
export function withDependencies(chosen: readonly FullProject[], all: readonly FullProject[]): FullProject[] {
  const reached = new Set(chosen);
  for (const { dependencies, teardown } of reached) {
    for (const other of all) {
      if (dependencies.includes(other.name) || other.name === teardown) reached.add(other);
    }
  }
  return [...reached];
}

/** Whether another project needs this one to have run, before or after it. */
export function servesOthers({ name }: FullProject, all: readonly FullProject[]): boolean {
  return all.some(({ dependencies, teardown }) => dependencies.includes(name) || teardown === name);
}

/** The projects that `--project` names. Playwright ignores the case of letters. */
export function namedProjects(names: readonly string[], all: readonly FullProject[]): FullProject[] {
  const patterns = names.map((name) => new RegExp(`^${name.split('*').map(escapeRegExp).join('.*')}$`, 'i'));
  return all.filter(({ name }) => names.length === 0 || patterns.some((pattern) => pattern.test(name)));
}
