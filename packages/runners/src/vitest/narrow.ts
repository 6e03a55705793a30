// The entry `nx-impact/vitest`.
import { resolve, sep } from 'node:path';
import { announce } from '../narrowing/announce';
import { claimTask } from '../narrowing/claim';

interface TestConfig {
  exclude?: string[];
  passWithNoTests?: boolean;
  typecheck?: { exclude?: string[] };
}

let announced = false;

/** A Vite plugin that leaves out the test files that cannot observe the change. */
export function nxImpact(): { name: string; configResolved(config: { test?: TestConfig }): void } {
  return {
    name: 'nx-impact',
    configResolved(config) {
      const claim = process.env['VITEST'] ? claimTask() : undefined;
      if (!claim) return;
      const { selected, skipped } = claim.task;
      if (!announced) announce(claim, skipped.length, selected.length + skipped.length || undefined);
      announced = true;
      if (claim.mode !== 'narrow' || skipped.length === 0) return;
      const patterns = skipped.map((file) => resolve(claim.root, file).replaceAll(sep, '/'));
      const test = (config.test ??= {});
      test.exclude = [...(test.exclude ?? ['**/node_modules/**']), ...patterns];
      test.passWithNoTests = true;
    },
  };
}
