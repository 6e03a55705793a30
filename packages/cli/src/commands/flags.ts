import { InvalidArgumentError, type Command } from 'commander';

/** Like Nx, a list flag takes values separated by spaces or commas. */
export function list(value: string, previous: readonly string[] = []): string[] {
  return [...previous, ...value.split(',').filter(Boolean)];
}

export function wholeNumber(least: number, most?: number): (value: string) => number {
  return (value) => {
    const number = /^\d+$/.test(value) ? Number(value) : NaN;
    if (number >= least && number <= (most ?? Number.MAX_SAFE_INTEGER)) return number;
    throw new InvalidArgumentError(
      most === undefined
        ? `Give a whole number, ${least} or more.`
        : `Give a whole number from ${least} to ${most}.`,
    );
  };
}

export function withRevisions(command: Command): Command {
  return command
    .option('--base <ref>', 'compare with the merge base of this ref (default: NX_BASE, defaultBase, main)')
    .option('--head <ref>', 'the revision to judge (default: NX_HEAD, the working tree)');
}

/** The flags of a `ChangeRange`. */
export function withRange(command: Command): Command {
  return withRevisions(command)
    .option('--files <paths...>', 'count these files as changed throughout', list)
    .option('--uncommitted', 'only uncommitted changes')
    .option('--untracked', 'only untracked files');
}

export function withTargets(command: Command): Command {
  return command.option('-t, --target <names...>', 'the test targets (default: all of them)', list);
}

export function withExample(command: Command, example: string): Command {
  return command.addHelpText('after', `\nExample:\n  nx-impact ${example}`);
}
