// The hooks lie below `spawn` and its relatives, so a test's spies see the arguments that the test gave.
import childProcess, { type SpawnOptions } from 'node:child_process';
import { isRunners } from './callers';
import { unobserved, withLog, type Log } from './log';
import { absolute, fileURLToPath } from './originals';
import { programsOf } from './programs';
import { followedEnvironment } from './tickets';
import { wrap } from './wrap';

/** What Node makes of the arguments of any asynchronous start. */
interface Normalised {
  readonly file: string;
  readonly args?: readonly string[];
  readonly cwd?: string;
  readonly envPairs?: readonly string[];
}

const WINDOWS = process.platform === 'win32';

export function watchProcesses(): void {
  wrap(childProcess.ChildProcess.prototype, 'spawn', (call, args) => {
    const options: Normalised = args[0];
    const env = withLog((log) => {
      const pairs = (options.envPairs ?? []).map((pair) => pair.split(/(?<!^)=(.*)/s, 2));
      return follow(
        log,
        [options.file, ...(options.args ?? []).slice(1)],
        options.cwd,
        Object.fromEntries(pairs),
      );
    });
    if (!env) return call(...args);
    return call({ ...options, envPairs: Object.entries(env).map((pair) => pair.join('=')) });
  });

  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    wrap(childProcess, name, (call, args) => {
      const followed = withLog((log) => followSync(log, args, name === 'execSync'));
      // Node copies all variables for the child, which is no use of them.
      return unobserved(() => call(...(followed ?? args)));
    });
  }
}

/** The arguments with which the child is entered, if it can be. */
function followSync(log: Log, [program, ...rest]: unknown[], isLine: boolean): unknown[] | undefined {
  const hasList = !isLine && (Array.isArray(rest[0]) || rest[0] === undefined || rest[0] === null);
  const list = hasList ? ((rest[0] ?? []) as string[]) : [];
  const options = (rest[hasList ? 1 : 0] ?? {}) as SpawnOptions;
  if (typeof program !== 'string' || typeof options !== 'object') return undefined;

  const shell = options.shell || isLine;
  const defaultShell = WINDOWS ? 'cmd.exe' : 'sh';
  const words = [program, ...list.map(String)];
  const command = shell ? [typeof shell === 'string' ? shell : defaultShell, '-c', words.join(' ')] : words;
  // Node takes inherited properties too.
  const given: NodeJS.ProcessEnv = {};
  const source = options.env ?? process.env;
  for (const name in source) given[name] = source[name];

  const env = follow(log, command, options.cwd, given);
  return env && (isLine ? [program, { ...options, env }] : [program, list, { ...options, env }]);
}

/** Another program gets its variables as they are: it may print them. */
function follow(log: Log, words: string[], folder: string | URL | undefined, env: NodeJS.ProcessEnv) {
  if (isRunners(log)) return undefined;
  const cwd = absolute(typeof folder === 'object' && folder ? fileURLToPath(folder.href) : (folder ?? ''));
  const programs = programsOf({ words, cwd, env }, log);
  if ('foreign' in programs) log.gap('process', `starts ${programs.foreign}`);
  if ('foreign' in programs || programs.nodes === 0) return undefined;

  const { env: followed, event } = followedEnvironment(log.session, env);
  log.note('child', event.value, { gap: event.gap, entries: programs.nodes });
  return followed;
}
