import parse from 'yargs-parser';
import { type ChangeRange, UserError } from '@nx-impact/core/model';

/** The command line of `nx affected` or `nx run-many`. */
export interface NxArguments {
  readonly targets: readonly string[];
  readonly configuration: string | undefined;
  readonly range: ChangeRange;
  /** Whether the changed files come from Nx's standard input, which a plugin cannot read. */
  readonly stdin: boolean;
  readonly exclude: readonly string[];
  /** What Nx does not know, and passes on to the tasks. */
  readonly forwarded: readonly string[];
}

const LISTS = ['-p', '--projects', '--exclude', '--files', '-t', '--target', '--targets'];

// A flag that a later Nx adds is taken for a forwarded one, which turns narrowing off.
const STRINGS =
  'targets projects exclude files base head configuration parallel max-parallel runner graph output-style tui-auto-exit';
const BOOLEANS = `stdin uncommitted untracked prod all batch tui verbose nx-bail nx-ignore-cycles skip-nx-cache disable-nx-cache
  skip-remote-cache disable-remote-cache exclude-task-dependencies skip-sync cloud dte use-agents agents`;
const spellings = (names: string) => names.split(/\s+/).flatMap((name) => [name, parse.camelCase(name)]);

const FLAGS: parse.Options = {
  string: spellings(STRINGS),
  boolean: spellings(BOOLEANS),
  alias: { targets: ['target', 't'], projects: ['p'], configuration: ['c'] },
  configuration: {
    'unknown-options-as-args': true,
    'populate--': true,
    'parse-numbers': false,
    'parse-positional-numbers': false,
  },
};

/** `args` starts with the command. They are parsed with Nx's own parser and settings. */
export function parseNxArguments([command = '', ...args]: readonly string[]): NxArguments {
  const flags = parse(joinLists(args), FLAGS);
  const [, impliedTarget] = command.split(':');
  return {
    targets: impliedTarget ? [impliedTarget] : listOf(flags['targets']),
    configuration: flags['prod'] ? 'production' : single('configuration', flags),
    range: {
      base: single('base', flags),
      head: single('head', flags),
      files: flags['files'] === undefined ? undefined : listOf(flags['files']),
      uncommitted: flags['uncommitted'],
      untracked: flags['untracked'],
    },
    stdin: Boolean(flags['stdin']),
    exclude: listOf(flags['exclude']),
    forwarded: [...flags._, ...(flags['--'] ?? [])].map(String),
  };
}

/** Nx rewrites `-t a b` as `-t a,b` before it parses. */
function joinLists(args: readonly string[]): string[] {
  const rest = [...args];
  const joined: string[] = [];
  while (rest.length > 0 && rest[0] !== '--') {
    const arg = rest.shift()!;
    joined.push(arg);
    if (!LISTS.includes(arg)) continue;
    const end = rest.findIndex((next) => next.startsWith('-'));
    joined.push(rest.splice(0, end < 0 ? rest.length : end).join(','));
  }
  return [...joined, ...rest];
}

function listOf(value: string | string[] = []): string[] {
  const items = [value].flat().flatMap((text) => text.split(','));
  return items.map((item) => item.replace(/^"(.*)"$/, '$1')).filter(Boolean);
}

function single(name: string, flags: parse.Arguments): string | undefined {
  if (Array.isArray(flags[name])) throw new UserError(`--${name} is given twice: keep one.`);
  return flags[name] || undefined;
}
