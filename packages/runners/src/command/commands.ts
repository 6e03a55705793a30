import { posix } from 'node:path';
import type { Project, Snapshot, Target } from '@nx-impact/core/model';
import { envLaunchOf, type EnvLoad } from './env-launchers';
import { flagsIn, takesNextWord, toNodeOptions } from './node-flags';
import { effectiveOptions } from './options';
import { splitCommands } from './shell';

/** A program that a target starts, with launchers such as `npx`, `cross-env` and `npm run` seen through. */
export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** What launchers such as `dotenv` load, each with the part of `env` that was assigned before it started. */
  readonly envLoads?: readonly (EnvLoad & { readonly assignedBefore: Command['env'] })[] | undefined;
  /** False if the shell or Nx fills in a part of it. */
  readonly plain: boolean;
  /** The globs that the shell expands, if they are all that keeps the command from being plain. */
  readonly shellGlobs?: readonly string[] | undefined;
  /** Whether it is started through this package's launcher. */
  readonly hasOwnLauncher?: true;
}

/** The files in which scripts are looked up. */
export type ScriptSource = Pick<Snapshot, 'files' | 'read'>;

type Context = Pick<Command, 'cwd' | 'env' | 'envLoads' | 'plain' | 'shellGlobs'> & {
  readonly head: ScriptSource;
  readonly depth: number;
};

/** Nx passes any other option of `nx:run-commands` on as a flag. */
const RUN_COMMANDS_OPTION =
  /^(commands?|(no-)?(color|parallel)|readyWhen|cwd|args|env(File)?|__unparsed__|usePty|streamOutput|verbose|forwardAllArgs|tty)$/;
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const LAUNCHERS = ['npx', 'pnpx', 'bunx', 'cross-env', 'env'];
const MAX_SCRIPT_DEPTH = 8;
/** The words before a command in which pytest finds the plugin. */
export const OWN_LAUNCHER = ['nx-impact', 'exec', '--'];

/** What a script or an `nx:run-commands` target starts. Nothing for any other executor. */
export function commandsOf(project: Project, target: Target, head: ScriptSource): Command[] {
  const options = effectiveOptions(target);
  if (target.executor === 'nx:run-script') {
    // Nx's copy is of the script that the target was inferred from, even where an option names another.
    const name = String(options['script']);
    const script = scriptOf(project.root, name, head) ?? target.script ?? '';
    return fromScript(name, script, [], { cwd: project.root, env: {}, plain: true, head, depth: 0 });
  }
  if (target.executor !== 'nx:run-commands') return [];

  const args = [options['args'] ?? []].flat().join(' ');
  const flags = Object.entries(options)
    .filter(([name, value]) => !RUN_COMMANDS_OPTION.test(name) && typeof value !== 'object')
    .map(([name, value]) => `--${name}=${value}`);
  const env = Object.entries(options['env'] ?? {}).map(([name, value]) => [name, String(value)]);
  const cwd = posix.join(String(options['cwd'] ?? '.'), '.');
  const line = [options['command'] ?? []].flat().join(' ');
  const entries = line ? [line] : [options['commands'] ?? []].flat();
  return entries.flatMap((entry) => {
    const { command, forwardAllArgs = options['forwardAllArgs'] } = (
      typeof entry === 'string' ? { command: entry } : entry
    ) as { command: string; forwardAllArgs?: boolean };
    const context = { cwd, env: Object.fromEntries(env), plain: !/\{args\b/.test(command), head, depth: 0 };
    return forwardAllArgs === false
      ? fromLine(command, [], context)
      : fromLine(`${command} ${args}`, flags, context);
  });
}

/** What one line starts by itself, with no script looked up. */
export function commandsIn(line: string): Command[] {
  const head = { files: new Map(), read: () => undefined };
  return fromLine(line, [], { cwd: '.', env: {}, plain: true, head, depth: 0 });
}

function fromLine(line: string, appended: readonly string[], start: Context): Command[] {
  let context = start;
  return splitCommands(line).flatMap(({ words, plain, shellGlobs }, index, all) => {
    context = { ...context, plain: context.plain && plain, shellGlobs: start.plain ? shellGlobs : undefined };
    if (words[0] !== 'cd')
      return fromWords(index === all.length - 1 ? [...words, ...appended] : words, context);
    context = { ...context, cwd: posix.join(context.cwd, words[1] ?? '.', '.') };
    return [];
  });
}

function fromWords([first, ...args]: readonly string[], context: Context): Command[] {
  if (first === undefined) return [];
  const [, name, value] = /^(\w+)=(.*)$/s.exec(first) ?? [];
  if (name) return fromWords(args, { ...context, env: { ...context.env, [name]: value! } });

  const program = programOf(first);
  if (LAUNCHERS.includes(program)) return fromWords(withoutSwitches(args), context);
  if (program === 'nx' && args[0] === 'exec' && args[1] === '--') return fromWords(args.slice(2), context);
  if (OWN_LAUNCHER.every((word, index) => word === [program, ...args][index]))
    return fromWords(args.slice(2), context).map((command) => ({ ...command, hasOwnLauncher: true }));
  const { cwd, env, envLoads, plain, shellGlobs } = context;
  const launch = envLaunchOf(program, args, cwd, context.head);
  if (launch) {
    const loads = [...(envLoads ?? []), { ...launch.load, assignedBefore: env }];
    return fromWords(launch.command, { ...context, env: { ...env, ...launch.assigned }, envLoads: loads });
  }
  const seenThrough =
    program === 'node'
      ? fromNode(args, context)
      : fromPackageManager(program, withoutSwitches(args), context);
  return (
    seenThrough ?? [
      { program, args, cwd, env, ...(envLoads && { envLoads }), plain, ...(shellGlobs && { shellGlobs }) },
    ]
  );
}

/** `node --experimental-vm-modules node_modules/x/bin/x.js` starts `x`, with that flag in `NODE_OPTIONS`. */
function fromNode(args: readonly string[], context: Context): Command[] | undefined {
  const at = args.findIndex((arg, index) => !arg.startsWith('-') && !takesNextWord(args[index - 1] ?? ''));
  if (!args[at]?.includes('node_modules/')) return undefined;
  const flags = toNodeOptions(flagsIn(args.slice(0, at)));
  const NODE_OPTIONS = [context.env['NODE_OPTIONS'] ?? [], flags].flat().join(' ');
  return fromWords(args.slice(at), { ...context, env: { ...context.env, NODE_OPTIONS } });
}

function fromPackageManager(
  program: string,
  args: readonly string[],
  context: Context,
): Command[] | undefined {
  const [verb, ...rest] = args;
  if (!PACKAGE_MANAGERS.includes(program) || !verb || verb.startsWith('-')) return undefined;
  if (verb === 'exec' || verb === 'x') return fromWords(withoutSwitches(rest), context);
  // Bun has a test runner of its own.
  if (program === 'bun' && verb === 'test') return undefined;
  const [name = '', ...passed] = verb === 'run' || verb === 'run-script' ? withoutSwitches(rest) : args;
  const script = context.depth < MAX_SCRIPT_DEPTH ? scriptOf(context.cwd, name, context.head) : undefined;
  if (script === undefined) return program === 'npm' ? undefined : fromWords([name, ...passed], context);
  // npm keeps the flags before `--` for itself.
  const separator = passed.indexOf('--');
  const forwarded = passed.filter(
    (arg, index) =>
      index !== separator && !(program === 'npm' && arg[0] === '-' && !(separator >= 0 && index > separator)),
  );
  return fromScript(name, script, forwarded, { ...context, depth: context.depth + 1 });
}

/** Most package managers run `pre<name>` and `post<name>` around a script. */
function fromScript(name: string, script: string, args: readonly string[], context: Context): Command[] {
  const hook = (prefix: string) =>
    fromLine(scriptOf(context.cwd, prefix + name, context.head) ?? '', [], context);
  return [...hook('pre'), ...fromLine(script, args, context), ...hook('post')];
}

function withoutSwitches(args: readonly string[]): readonly string[] {
  return /^(--|-y|--yes|--no|--no-install|-s|--silent)$/.test(args[0] ?? '')
    ? withoutSwitches(args.slice(1))
    : args;
}

function programOf(word: string): string {
  return word.includes('node_modules/') ? posix.basename(word).replace(/\.[cm]?js$/, '') : word;
}

type Scripts = Readonly<Record<string, unknown>> | undefined;
/** Each script of a package is a target, and each asks about three. */
const scriptsByFolder = new WeakMap<ScriptSource, Map<string, Scripts>>();

function scriptOf(folder: string, name: string, head: ScriptSource): string | undefined {
  const known = scriptsByFolder.get(head) ?? new Map<string, Scripts>();
  scriptsByFolder.set(head, known);
  if (!known.has(folder)) known.set(folder, readScripts(folder, head));
  const script = known.get(folder)?.[name];
  return typeof script === 'string' ? script : undefined;
}

function readScripts(folder: string, head: ScriptSource): Scripts {
  try {
    return JSON.parse(head.read(posix.join(folder, 'package.json')) ?? '{}').scripts;
  } catch {
    // The target is then not understood, and runs whole.
    return undefined;
  }
}
