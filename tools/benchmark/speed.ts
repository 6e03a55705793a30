import { dirname, join, resolve } from 'node:path';
import { outputOf, program, run } from './commands';
import { editableFiles, withEdit } from './edits';
import { generateWorkspace, seedRecords } from './generate';
import { race, type Contender } from './race';
import { adopt, clearCaches, scratchClone, scratchFolder } from './scratch';

interface Rounds {
  readonly runs: number;
  readonly coldRuns: number;
}

export interface SpeedOptions extends Rounds {
  readonly target: string;
  readonly leaveOut?: readonly string[];
  readonly record?: boolean;
  readonly domino?: string;
  readonly jest?: string;
  readonly vitest?: string;
}

/** What to run after `file` was edited. */
type Selector = (file: string) => readonly string[];

const ours =
  (root: string, target: string): Selector =>
  () =>
    program(root, 'nx-impact', 'select', '--base=HEAD', `--target=${target}`, '--json');

/** `select` against its peers, each after a new edit to the same function. */
export async function speed(checkout: string, options: SpeedOptions): Promise<void> {
  const root = scratchClone(checkout, options.leaveOut, options.record ? 'hard-links' : 'links');
  const { target, domino, jest, vitest } = options;
  const reporter = join(
    dirname(require.resolve('nx-impact/package.json')),
    'tools/benchmark/stop-at-selection.mjs',
  );
  const selectors: Record<string, Selector> = {
    'nx-impact select': ours(root, target),
    'nx show projects --affected': () =>
      program(
        root,
        'nx',
        'show',
        'projects',
        '--affected',
        '--base=HEAD',
        `--with-target=${target}`,
        '--json',
      ),
  };
  const files = editableFiles(root, Math.max(options.runs, options.coldRuns));
  const contenders = (cold: boolean) =>
    Object.entries(selectors).map(([name, selector]) => contender(name, root, files, selector, cold));
  await race('Cold', contenders(true), options.coldRuns, false);

  if (options.record) {
    await adopt(root);
    await outputOf(root, program(root, 'nx-impact', 'record', `--target=${target}`));
  }
  if (domino) selectors.domino = () => [resolve(domino), 'affected', '--base', 'HEAD', '--json'];
  if (jest) {
    selectors['jest --findRelatedTests'] = (file) =>
      program(root, 'jest', `--config=${jest}`, '--listTests', '--findRelatedTests', file);
  }
  if (vitest) {
    const flags = ['--run', '--passWithNoTests', `--config=${join(root, vitest)}`, `--reporter=${reporter}`];
    selectors['vitest related'] = (file) => program(root, 'vitest', 'related', join(root, file), ...flags);
  }
  await race('Warm', contenders(false), options.runs, true);
}

/** `select` in generated workspaces of growing size. */
export async function scale(options: Rounds & { files: readonly number[]; seed: number }): Promise<void> {
  const workspaces = options.files.map((size) => {
    const root = scratchFolder();
    generateWorkspace(root, size, options.seed);
    return { size, root, files: editableFiles(root, Math.max(options.runs, options.coldRuns)) };
  });
  const contenders = (cold: boolean) =>
    workspaces.map(({ size, root, files }) =>
      contender(`${size} files`, root, files, ours(root, 'test'), cold, true),
    );
  await race('Cold select', contenders(true), options.coldRuns, false);
  for (const { root } of workspaces) await seedRecords(root);
  await race('Warm select, with records', contenders(false), options.runs, true);
}

function contender(
  name: string,
  root: string,
  files: readonly string[],
  selector: Selector,
  cold: boolean,
  watchMemory = cold,
): Contender {
  return {
    name,
    run(round) {
      if (cold) clearCaches(root);
      return withEdit(root, files[round]!, () => run(root, selector(files[round]!), { watchMemory }));
    },
  };
}
