import type { TaskConditions } from '../model/record';
import type { Observation, Variables } from '../model/trace';
import { digestOfValue } from '../trace/prints';
import type { RecordedVariables } from './record';

/** Nx, the package manager or the runner sets these anew for each task and worker. */
const SET_FOR_THE_TASK =
  /^(NX_|JEST_|VITEST|TINYPOOL_|PYTEST_|TEST_(WORKER|PARALLEL)_INDEX$|PW_|npm_|PNPM_|BERRY_|COREPACK_|LERNA_|INIT_CWD$|PROJECT_CWD$|NODE_(OPTIONS|V8_COVERAGE|CHANNEL_\w+|UNIQUE_ID|PATH)$|NODE$|PATH$|Path$|PWD$|OLDPWD$|SHLVL$|_$|FORCE_COLOR$)/;
/** Workspaces give their own variables Nx's prefix too, as in `NX_PUBLIC_API_URL`, and code may read its version. */
const MAY_BE_THE_USERS =
  /^(NX_(?!TASK_|IMPACT|WORKSPACE_|TERMINAL_|CACHE_|CLOUD_|DAEMON$|BASE$|HEAD$|VERBOSE_)|npm_package_version$)/;
/** These say where the machine keeps things, and what shows the output. */
const OF_THE_MACHINE =
  /^(HOME|USER(NAME|PROFILE)?|LOGNAME|HOSTNAME|SHELL|TMP(DIR)?|TEMP|XDG_\w+|(LOCAL)?APPDATA|TERM(_\w+|INAL_EMULATOR)?|COLOR(TERM)?|NO_COLOR|COLUMNS|LINES|VTE_VERSION|WT_SESSION|SSH_\w+|DISPLAY|EDITOR|VISUAL)$/;
/** These say which CI run this is, or let it log in. Libraries read them to label or colour their output. */
const OF_THE_RUN =
  /^(CI|CONTINUOUS_INTEGRATION|BUILD_\w+|RUN_ID|TF_BUILD|(GITHUB|ACTIONS|RUNNER|CI|GITLAB|CIRCLE|TRAVIS|BUILDKITE|BITBUCKET|JENKINS|TEAMCITY|AGENT|SYSTEM|CODEBUILD|DRONE|SEMAPHORE|APPVEYOR|VERCEL|NETLIFY)(CI|_\w+)?|\w*_TOKEN)$/;
/** The engine reads these without a trace. */
const READ_NATIVELY = ['TZ'];
/** A config that reads more of the variables that are set has copied them all, which must not void every record. */
const MOST_READ_BY_NAME = 12;
const LOOKS_LIKE_VARIABLE = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/;

/**
 * The variables that a record depends on. Those that differ between machines and between CI runs would void every
 * record, so they count only if the workspace's own code that ran mentions them. `ofConfig` are those that the
 * runner's config reads, before anything watches.
 */
export function recordVariables(
  observations: readonly Observation[],
  mentions: ReadonlySet<string>,
  { salt, digests }: Variables,
  { environment }: TaskConditions,
  ofConfig: readonly string[],
): RecordedVariables {
  const isCopied = observations.some(({ copiesVariables }) => copiesVariables);
  const mayBeVariable = (name: string): boolean =>
    Object.hasOwn(digests, name) || LOOKS_LIKE_VARIABLE.test(name);
  const fromCopies = isCopied ? [...mentions].filter(mayBeVariable) : [];
  const read = new Set([
    ...READ_NATIVELY,
    ...observations.flatMap(({ variables }) => variables),
    ...fromCopies,
  ]);
  const isIncidental = (name: string): boolean => OF_THE_MACHINE.test(name) || OF_THE_RUN.test(name);
  const counts = (name: string): boolean => {
    if (!SET_FOR_THE_TASK.test(name)) return !isIncidental(name) || mentions.has(name);
    return MAY_BE_THE_USERS.test(name) && (mentions.has(name) || name.startsWith('NX_PUBLIC_'));
  };
  const names = [...read].filter(counts).sort();
  // The task has its own check of the config's variables, so they are no part of the proviso.
  const isCopiedByConfig =
    ofConfig.filter((name) => Object.hasOwn(environment, name)).length > MOST_READ_BY_NAME;
  const expected = [...new Set([...names, ...(isCopiedByConfig ? [] : ofConfig.filter(counts))])].sort();
  const own = <Value>(table: Readonly<Record<string, Value>>, name: string): Value | undefined =>
    Object.hasOwn(table, name) ? table[name] : undefined;
  return {
    salt,
    inherited: Object.fromEntries(
      expected.map((name) => [name, digestOfValue(salt, name, own(environment, name))]),
    ),
    actual: Object.fromEntries(names.map((name) => [name, own(digests, name) ?? null])),
  };
}

/** The variables that the task would now inherit with another value. */
export function changedVariables(
  { salt, inherited }: RecordedVariables,
  { environment }: TaskConditions,
): string[] {
  return Object.keys(inherited).filter(
    (name) =>
      inherited[name] !==
      digestOfValue(salt, name, Object.hasOwn(environment, name) ? environment[name] : undefined),
  );
}
