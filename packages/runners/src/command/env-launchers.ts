// dotenv-cli and env-cmd load files of variables, and then start the rest of their command line.
import { posix } from 'node:path';
import type { Snapshot } from '@nx-impact/core/model';

/** What one such launcher loads. It names the files and holds none of their values, which may be secret. */
export interface EnvLoad {
  /** Paths from the workspace root, whether or not they exist, in the order in which they are loaded. */
  readonly files: readonly string[];
  /** Whether only the first of them that exists is loaded. */
  readonly takesFirst: boolean;
  /** For a JSON file with a key for each environment: those that are merged. */
  readonly sections?: readonly string[];
  /** Whether a file's value replaces one that is set. */
  readonly overrides: boolean;
  /** Whether `${NAME}` in a value is filled in. */
  readonly expands: boolean;
}

export interface EnvLaunch {
  readonly load: EnvLoad;
  /** The variables that the launcher's own flags set. */
  readonly assigned: Readonly<Record<string, string>>;
  readonly command: readonly string[];
}

interface Syntax {
  readonly switches: RegExp;
  readonly valued: RegExp;
}

const DOTENV: Syntax = { switches: /^(-o|--override|--no-expand|-q|--quiet)$/, valued: /^-[evc]$/ };
const ENV_CMD: Syntax = {
  switches: /^(--fallback|--no-override|--silent|--verbose|--recursive|-x|--expand-envs)$/,
  valued: /^(-[efr]|--environments|--file|--rc-file)$/,
};
const ENV_CMD_FILES = ['.env', '.env.js', '.env.json'];
const ENV_CMD_RC_FILES = ['.env-cmdrc', '.env-cmdrc.js', '.env-cmdrc.json'];
const SCRIPT = /\.[cm]?[jt]sx?$/i;

/** Undefined for another program, and for a use of these two that cannot be followed. */
export function envLaunchOf(
  program: string,
  args: readonly string[],
  cwd: string,
  head: Pick<Snapshot, 'files'>,
): EnvLaunch | undefined {
  if (program !== 'dotenv' && program !== 'dotenv-cli' && program !== 'env-cmd') return undefined;
  const launch = program === 'env-cmd' ? fromEnvCmd(args, cwd, head) : fromDotenv(args, cwd);
  return launch?.command.length ? launch : undefined;
}

function fromDotenv(args: readonly string[], cwd: string): EnvLaunch | undefined {
  const line = split(args, DOTENV);
  if (!line) return undefined;
  const { valuesOf, rest, isSeparated } = line;
  // Up to a `--`, dotenv-cli keeps the command's flags for itself.
  const separator = isSeparated ? -1 : rest.indexOf('--');
  const exposed = isSeparated ? [] : rest.slice(0, separator < 0 ? undefined : separator);
  if (exposed.some((word) => word.startsWith('-'))) return undefined;

  const [cascade] = valuesOf('-c');
  const suffixes = cascade ? [`.${cascade}.local`, '.local', `.${cascade}`, ''] : ['.local', ''];
  const named = valuesOf('-e').length > 0 ? valuesOf('-e') : ['.env'];
  const paths = cascade === undefined ? named : named.flatMap((file) => suffixes.map((end) => file + end));
  const assignments = valuesOf('-v').flatMap((text) => {
    const [, name, value] = /^(\w+)=(.+)$/s.exec(text) ?? [];
    return name && value ? [[name, value]] : [];
  });
  const files = located(paths, cwd);
  const overrides = valuesOf('-o', '--override').length > 0;
  return (
    files && {
      load: { files, takesFirst: false, overrides, expands: valuesOf('--no-expand').length === 0 },
      assigned: Object.fromEntries(assignments),
      command: rest.filter((_, index) => index !== separator),
    }
  );
}

function fromEnvCmd(
  args: readonly string[],
  cwd: string,
  head: Pick<Snapshot, 'files'>,
): EnvLaunch | undefined {
  const line = split(args, ENV_CMD);
  if (!line) return undefined;
  const { valuesOf, rest, isSeparated } = line;
  // Its versions differ in whether they take such a flag of the command for their own.
  if (!isSeparated && rest.some((word) => ENV_CMD.valued.test(word))) return undefined;
  const fillsCommand = valuesOf('-x', '--expand-envs').length > 0 && rest.some((word) => word.includes('$'));
  if (fillsCommand) return undefined;

  const sections = valuesOf('-e', '--environments').flatMap((list) => list.split(','));
  const named = valuesOf('-f', '--file', '-r', '--rc-file').slice(-1);
  const defaults = sections.length > 0 ? ENV_CMD_RC_FILES : ENV_CMD_FILES;
  const fallsBack = named.length === 0 || valuesOf('--fallback').length > 0;
  const files = located([...named, ...(fallsBack ? defaults : [])], cwd);
  // A script may import or read anything, and only running it would tell.
  const runsScript =
    named.some((file) => SCRIPT.test(file)) ||
    files?.some((file) => SCRIPT.test(file) && head.files.has(file));
  if (!files || runsScript) return undefined;
  const load = {
    files,
    takesFirst: true,
    ...(sections.length > 0 && { sections }),
    overrides: valuesOf('--no-override').length === 0,
    expands: valuesOf('--recursive').length > 0,
  };
  return { load, assigned: {}, command: rest };
}

/** Parts the launcher's flags from its command. Undefined if one of the flags is unknown. */
function split(args: readonly string[], { switches, valued }: Syntax) {
  const flags: { name: string; value: string }[] = [];
  const rest = [...args];
  for (let word = rest[0]; word?.startsWith('-') && word !== '--'; word = rest[0]) {
    rest.shift();
    const [, name = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (!switches.test(name) && !valued.test(name)) return undefined;
    const takesNext = attached === undefined && valued.test(name) && !rest[0]?.startsWith('-');
    flags.push({ name, value: (takesNext ? rest.shift() : attached) ?? '' });
  }
  const isSeparated = rest[0] === '--';
  const valuesOf = (...names: string[]) =>
    flags.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  return { valuesOf, rest: isSeparated ? rest.slice(1) : rest, isSeparated };
}

/** Undefined if a file is outside the workspace, where no comparison shows that it changed. */
function located(paths: readonly string[], cwd: string): string[] | undefined {
  const files = paths.map((path) => posix.join(cwd, path));
  const isOutside =
    paths.some((path) => /^([/~]|\w:|$)/.test(path)) || files.some((file) => file.startsWith('../'));
  return isOutside ? undefined : files;
}
