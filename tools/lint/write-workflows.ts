// Writes each variant of the generated workflow into tmp/workflows, for actionlint.
import { mkdirSync, writeFileSync } from 'node:fs';
import { workflow } from '@nx-impact/plugin/generators/ci-workflow/workflow';

mkdirSync('tmp/workflows', { recursive: true });
for (const packageManager of ['npm', 'pnpm', 'yarn', 'bun'] as const) {
  for (const pinned of [true, false]) {
    const text = workflow({
      branch: 'main',
      targets: ['test', 'test:unit'],
      shards: pinned ? 3 : 1,
      packageManager,
      pinsPackageManager: pinned,
      nodeVersionFile: pinned ? '.nvmrc' : undefined,
    });
    writeFileSync(`tmp/workflows/${packageManager}${pinned ? '-pinned' : ''}.yml`, text);
  }
}
