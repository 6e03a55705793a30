import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { attempt, projectFinder, type Snapshot, type Workspace } from '@nx-impact/core/model';
import which from 'which';
import { commandsOf } from '../../command/commands';

const PRINT_PATH = ['-c', 'import sys; assert sys.version_info >= (3, 9); print(sys.executable)'];
const IN_ENVIRONMENT = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';

/** Finds the Python that runs the tests of a file's project. Undefined if there is none of version 3.9 or later. */
export function interpreterFinder(
  workspace: Workspace,
  workingTree: Snapshot,
): (file: string) => string | undefined {
  const projectOf = projectFinder(workspace.projects);
  const known = new Map<string, string | undefined>();
  return (file) => {
    const project = projectOf(file);
    const folder = project?.root ?? '.';
    if (known.has(folder)) return known.get(folder);
    const commands = Object.values(project?.targets ?? {}).flatMap((target) =>
      project ? commandsOf(project, { ...target, executor: 'nx:run-commands' }, workingTree) : [],
    );
    const command = commands.find(({ program, args }) => [program, ...args].some(isPytest));
    const cwd = resolve(workspace.root, command?.cwd ?? folder);
    const environments = [cwd, workspace.root]
      .map((owner) => join(owner, '.venv', IN_ENVIRONMENT))
      .filter(existsSync);
    const candidates = [
      ...(command ? insteadOfPytest([command.program, ...command.args], cwd) : []),
      ...[...environments, 'python3', 'python'].map((program) => [program]),
    ];
    known.set(folder, undefined);
    for (const [program = '', ...args] of candidates) {
      // A launcher such as `uv run` would outlive a signal and might install, so it is only asked for the path.
      const options = {
        cwd,
        env: { ...process.env, UV_NO_SYNC: '1' },
        stdio: 'pipe',
        timeout: 30_000,
      } as const;
      const path = attempt(() =>
        execFileSync(program, [...args, ...PRINT_PATH], options)
          .toString()
          .trim(),
      );
      if (!path) continue;
      known.set(folder, path);
      break;
    }
    return known.get(folder);
  };
}

function isPytest(word: string): boolean {
  return /^py\.?test(\.exe)?$/.test(posix.basename(word.replaceAll('\\', '/')));
}

/** The commands that may start the same Python as this one does. */
function insteadOfPytest(words: readonly string[], cwd: string): string[][] {
  const before = words.slice(0, words.findIndex(isPytest));
  if (before.at(-1) === '-m') return [before.slice(0, -1)];
  if (before[1] === 'run') return [[...before, 'python']];
  const [program = ''] = words;
  const script = /[\\/]/.test(program) ? resolve(cwd, program) : which.sync(program, { nothrow: true });
  return script && before.length === 0
    ? ['python', 'python3'].map((name) => [join(dirname(script), name)])
    : [];
}
