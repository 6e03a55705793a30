import type { PackageManager } from '@nx/devkit';
import { RECORDS, RESTORE_RECORDS } from './records';

export interface WorkflowSettings {
  readonly branch: string;
  readonly targets: readonly string[];
  /** How many jobs share the selected tests. */
  readonly shards: number;
  readonly packageManager: PackageManager;
  /** Whether `package.json` says which version of it to use. */
  readonly pinsPackageManager: boolean;
  readonly nodeVersionFile: string | undefined;
}

const EXEC: Record<PackageManager, string> = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bun run' };

export function execOf({ packageManager }: WorkflowSettings): string {
  return EXEC[packageManager];
}

/** Steps as they stand in a job. */
export function indented(steps: string): string {
  return steps.replace(/^/gm, ' '.repeat(6));
}

export function setUp(settings: WorkflowSettings): string {
  return indented(`- uses: actions/checkout@v7
  with:
    fetch-depth: 0
${install(settings)}
- uses: actions/cache@v6
  with:
    path: |
      .nx/impact/*
      !${RECORDS}
      !.nx/impact/traces
      !.nx/impact/sealed-traces.json
    key: nx-impact-index-\${{ runner.os }}-\${{ github.sha }}
    restore-keys: nx-impact-index-\${{ runner.os }}-
${RESTORE_RECORDS}`);
}

/** Node's action asks the package manager where its cache is, so the package manager has to be there first. */
function install({ packageManager, pinsPackageManager, nodeVersionFile }: WorkflowSettings): string {
  const node = `- uses: actions/setup-node@v7
  with:
    ${nodeVersionFile ? `node-version-file: ${nodeVersionFile}` : 'node-version: 22'}`;
  const nodeWithCache = `${node}\n    cache: ${packageManager}`;
  switch (packageManager) {
    case 'npm':
      return `${nodeWithCache}\n- run: npm ci`;
    case 'pnpm': {
      const version = pinsPackageManager ? '' : '\n  with:\n    version: 10';
      return `- uses: pnpm/action-setup@v6${version}\n${nodeWithCache}\n- run: pnpm install --frozen-lockfile`;
    }
    case 'yarn':
      // Yarn 1 needs this flag, and later versions accept it for `--immutable`.
      return `- run: corepack enable\n${nodeWithCache}\n- run: yarn install --frozen-lockfile`;
    case 'bun':
      // Node's action does not know Bun's cache.
      return `${node}
- uses: oven-sh/setup-bun@v2
- uses: actions/cache@v6
  with:
    path: ~/.bun/install/cache
    key: bun-\${{ runner.os }}-\${{ hashFiles('bun.lock', 'bun.lockb') }}
    restore-keys: bun-\${{ runner.os }}-
- run: bun install --frozen-lockfile`;
  }
}
