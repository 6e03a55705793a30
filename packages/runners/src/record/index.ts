// What the runners and other packages may use, as `@nx-impact/runners/record`.
export { noteMissingModule, watchModules } from './child/modules';
export { type ScriptCoverage, startCounting, takeCounts } from './counts';
export type { Event, Part } from './events';
export { COMMON, leavePart } from './parts';
export { isOwnPath, packageOf } from './process/callers';
export { unobserved } from './process/log';
export { installHooks, observe, type Observer } from './process/observer';
export { followedEnvironment } from './process/tickets';
export { watchVariables } from './process/watch-variables';
export { type Compiled, runOf, type SourceMap } from './scripts';
export { findSession, RECORD_VARIABLE, type Session } from './session';
export type { FileEnd } from './task/assemble';
export { beginTask, type RecordingTask, type TaskName } from './task/task';
export { readTrace, readTraces, removeTraces, traceFolder, TRACES_FOLDER } from './traces';
