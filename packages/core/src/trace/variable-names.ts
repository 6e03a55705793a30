// What the name of a variable says about who sets it.

/** Nx sets these in its own process, so its hook would see other values than a command of this package does. */
const SET_BY_NX =
  /^(NX_(VERBOSE_LOGGING|CLI_SET|DAEMON|DRY_RUN|INTERACTIVE|LOAD_DOT_ENV_FILES|PREFIX_OUTPUT|STREAM_OUTPUT|TUI\w*)|NODE_PATH|(NO|FORCE)_COLOR)$/;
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

export function isSetByNx(name: string): boolean {
  return SET_BY_NX.test(name);
}

/** Whether a record depends on a variable that was read. `isMentioned` says that the workspace's own code names it. */
export function countsForRecord(name: string, isMentioned: boolean): boolean {
  if (SET_FOR_THE_TASK.test(name))
    return MAY_BE_THE_USERS.test(name) && (isMentioned || name.startsWith('NX_PUBLIC_'));
  return isMentioned || !(OF_THE_MACHINE.test(name) || OF_THE_RUN.test(name));
}
