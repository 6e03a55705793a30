import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { brokenTexts, type Trial, withImported } from '@nx-impact/core/audit';
import { type NarrowableTarget, servingTests, type Snapshot, type Workspace } from '@nx-impact/core/model';
import { MODE_VARIABLE } from '@nx-impact/runners/narrowing';
import { runners } from '@nx-impact/runners/targets';
import { execa } from 'execa';
import { CLOUD_VARIABLES, withoutCloud } from './cloud';
import type { Scratch } from './scratch';

const TIMEOUT_MINUTES = 30;
const OUTPUT_LINES = 60;

/**
 * Runs a target through Nx with its other test files removed from the copy. That works for every runner and executor,
 * and owes nothing to the narrowing that is on trial.
 */
export function createTrial(
  scratch: Scratch,
  targets: readonly NarrowableTarget[],
  checkout: Snapshot,
  workspace: Workspace,
): Trial {
  const require = createRequire(join(scratch.root, 'nx.json'));
  const manifest = require.resolve('nx/package.json');
  const nx = join(dirname(manifest), (require(manifest) as { bin: { nx: string } }).bin.nx);
  const textOf = (file: string) => readFileSync(join(scratch.root, file), 'utf8');

  return async (tests, broken) => {
    const { project, target, suites, runner, hasCoverageThresholds } = targets.find(
      (candidate) => candidate.project === tests[0]?.project && candidate.target === tests[0].target,
    )!;
    const { withoutCoverage, withoutTests } = runners.find(({ name }) => name === runner)!;
    const extra = (hasCoverageThresholds && withoutCoverage) || [];
    const emptied = (file: string) => withoutTests?.(textOf(file)) ?? null;
    const wanted = new Set([...tests.map(({ file }) => file), ...servingTests(suites)]);
    const kept = new Set<string>();
    for (const suite of suites) {
      const own = suite.tests.filter((file) => wanted.has(file));
      for (const file of await withImported(own, suite, checkout, workspace)) kept.add(file);
    }
    const removed = suites.flatMap((suite) => suite.tests).filter((file) => !kept.has(file));
    const edits = new Map([...removed.map((file) => [file, emptied(file)] as const), ...brokenTexts(broken)]);
    edits.set('nx.json', withoutCloud(textOf('nx.json')));
    return scratch.withEdits(edits, async () => {
      const args = [
        'run-many',
        `--projects=${project}`,
        `--targets=${target}`,
        '--skip-nx-cache',
        '--output-style=static',
      ];
      const { failed, all: output } = await execa(process.execPath, [nx, ...args, ...extra], {
        cwd: scratch.root,
        env: { CI: 'true', ...CLOUD_VARIABLES, [MODE_VARIABLE]: 'off' },
        stdin: 'ignore',
        all: true,
        reject: false,
        timeout: TIMEOUT_MINUTES * 60_000,
      });
      const lines = stripVTControlCharacters(output)
        .split(/\r?\n/)
        .filter((line) => line.trim());
      return { passed: !failed, output: lines.slice(-OUTPUT_LINES).join('\n') };
    });
  };
}
