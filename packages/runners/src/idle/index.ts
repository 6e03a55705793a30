// What other packages may use, as `@nx-impact/runners/idle`.
export { isInEnvFiles, isInFiles } from '../command/env-mentions';
export type { EarlierReport } from '../narrowing/plan';
export { withIdlePreload } from './node-options';
