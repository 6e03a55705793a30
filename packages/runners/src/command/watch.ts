import type { Target } from '@nx-impact/core/model';
import type { Command } from './commands';
import { effectiveOptions } from './options';

/** How a runner is told to keep running. */
export interface WatchSyntax {
  /** The flags that turn it on, without a value. An executor's options have the same names. */
  readonly flags: readonly string[];
  /** The subcommands that turn it on. */
  readonly verbs?: readonly string[];
  /** The subcommand that runs once whatever else is given. It is a flag too. */
  readonly once?: string;
}

/** Whether the target starts `program` in watch mode, by its executor's options or by one of its commands. */
export function startsWatching(
  program: string,
  syntax: WatchSyntax,
  target: Target,
  commands: readonly Command[],
): boolean {
  if (commands.length > 0)
    return commands.some((command) => command.program === program && asksToWatch(command.args, syntax));
  const options = effectiveOptions(target);
  return syntax.flags.some((flag) => String(options[flag.replace(/^-+/, '')]) === 'true');
}

function asksToWatch(args: readonly string[], { flags, verbs = [], once }: WatchSyntax): boolean {
  const verb = verbOf(args);
  if (once && (verb === once || args.includes(`--${once}`))) return false;
  if (verb && verbs.includes(verb)) return true;
  const turnsOn = (arg: string, index: number) =>
    flags.includes(arg.replace(/=true$/, '')) && args[index + 1] !== 'false';
  return args.some(turnsOn);
}

/** The first word that is surely no flag's value, as `dev` is in `--mode dev`. */
function verbOf(args: readonly string[]): string | undefined {
  const mayBeValue = (index: number) => /^-[^=]*$/.test(args[index - 1] ?? '');
  return args.find((arg, index) => !arg.startsWith('-') && !mayBeValue(index));
}
