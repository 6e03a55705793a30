import parse from 'yargs-parser';

/** What follows `playwright test`, as far as it decides which tests run. */
export interface Flags {
  readonly config: string | undefined;
  readonly tsconfig: string | undefined;
  /** The names of the projects to run, which may hold `*`. All run if there is none. */
  readonly projects: readonly string[];
  /** Regular expressions for the paths of test files. */
  readonly filters: readonly string[];
  /** The first argument with which a file that passes may not have passed whole, or in its usual way. */
  readonly partial: string | undefined;
}

const SWITCHES = [
  ...['fail-on-flaky-tests', 'forbid-only', 'fully-parallel', 'headed', 'pass-with-no-tests', 'quiet', 'x'],
  ...['ignore-snapshots', 'last-failed', 'list', 'no-deps', 'ui'],
];
const PARTIAL = [
  ...[
    'grep',
    'g',
    'grep-invert',
    'G',
    'last-failed',
    'only-changed',
    'test-list',
    'test-list-invert',
    'shard',
  ],
  ...['update-snapshots', 'u', 'ignore-snapshots', 'no-deps', 'browser', 'list', 'debug'],
  ...['ui', 'ui-host', 'ui-port'],
];
const LINE_NUMBER = /:\d+(:\d+)?$/;

export function readFlags(args: readonly string[]): Flags {
  // Package managers pass the separator on. Playwright reads no flag after it, and only its older versions read filters.
  const separator = args.includes('--') ? args.indexOf('--') : args.length;
  const given = parse(args.slice(0, separator), {
    alias: { config: 'c' },
    array: ['project'],
    boolean: SWITCHES,
    string: ['config', 'tsconfig', 'project'],
    configuration: { 'boolean-negation': false, 'parse-positional-numbers': false },
  });
  const filters = given._.map(String);
  const line = [...filters, ...args.slice(separator)].find((each) => LINE_NUMBER.test(each));
  const flag = PARTIAL.find((name) => name in given);
  return {
    config: [given['config']].flat().at(-1),
    tsconfig: [given['tsconfig']].flat().at(-1),
    projects: given['project'] ?? [],
    filters,
    partial: flag ? `${flag.length > 1 ? '--' : '-'}${flag}` : line,
  };
}

/** The arguments that Nx's executor makes of its options. */
export function argumentsOfExecutor(options: Readonly<Record<string, unknown>>): string[] {
  const flags = Object.entries(options)
    .filter(([name, value]) => !['testFiles', 'skipInstall', 'cacheDir'].includes(name) && value !== false)
    .flatMap(([name, value]) => {
      const flag = `--${parse.decamelize(name)}`;
      return value === true ? [flag] : [value].flat().map((each) => `${flag}=${each}`);
    });
  return [...[options['testFiles'] ?? []].flat().map(String), ...flags];
}

/** A filter is a regular expression, with or without slashes around it. */
export function filterSources({ filters }: Pick<Flags, 'filters'>): string[] {
  return filters
    .map((filter) => filter.replace(LINE_NUMBER, ''))
    .map((text) => /^\/(.*)\/[gi]*$/.exec(text)?.[1] ?? text);
}
