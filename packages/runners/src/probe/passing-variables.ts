/** Nx, shells and package managers give these other values on the way to a task. */
export const SET_ON_THE_WAY =
  /^(NX_(IMPACT|DAEMON|TASK_HASH|WORKSPACE_ROOT)\w*|npm_(?!lifecycle_event$).*|(NODE_)?PATH|(OLD)?PWD|(INIT|PROJECT)_CWD|FORCE_COLOR)$/i;
/** So do they with these, which count only where a config asks for one by name. */
export const INCIDENTAL = /^((NX|npm|PNPM|TS_NODE|BERRY|COREPACK|LERNA)_.*|_|SHLVL|NODE|COLOR|EDITOR)$/i;

export function isPassing(name: string): boolean {
  return SET_ON_THE_WAY.test(name) || INCIDENTAL.test(name);
}
