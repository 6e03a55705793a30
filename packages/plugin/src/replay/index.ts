// What other packages may use, as `@nx-impact/plugin/replay`.
export { replay, type ReplayProgress } from './replay';
export type { Cause, Replay, ReplayedCommit } from './tally';
