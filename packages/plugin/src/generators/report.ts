import type { ManualStep } from '@nx-impact/runners/wiring';

/** `verb` says what is left to the user. */
export function reportManualSteps(steps: readonly ManualStep[], verb: string): void {
  for (const { path, reason, lines } of steps) {
    const code = lines.map((line) => `\n    ${line}`).join('');
    console.warn(`nx-impact left ${path} alone, because ${reason}. ${verb}${code}\n`);
  }
}
