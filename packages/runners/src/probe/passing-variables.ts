/** Nx, shells and package managers give these other values on the way to a task. */
export const SET_ON_THE_WAY = /^(NX_(IMPACT|DAEMON|TASK_HASH|WORKSPACE_ROOT)\w*|PATH|FORCE_COLOR)$/i;
/** So do they with these, which count only where a config asks for one by name. */
export const INCIDENTAL =
  /^((NX|npm|PNPM|TS_NODE|BERRY|COREPACK|LERNA)_.*|_|SHLVL|NODE(_PATH)?|COLOR|EDITOR|(OLD)?PWD|(INIT|PROJECT)_CWD)$/i;

export function isPassing(name: string): boolean {
  return SET_ON_THE_WAY.test(name) || INCIDENTAL.test(name);
}
