// What the runners and other packages may use, as `@nx-impact/runners/record`.
export { watchModules } from './child/modules';
export {
  holdCounts,
  peekAtCounts,
  type ScriptCoverage,
  startCounting,
  stopCounting,
  takeCounts,
  takePackageScripts,
} from './counts';
export { type Event, type EventKind, now, type Part } from './events';
export { COMMON, leavePart, markFileBoundary, writePart } from './parts';
export { callersOutsideNode, isOwnPath, packageOf } from './process/callers';
export { unobserved, withLog } from './process/log';
export { installHooks, observe, type Observer } from './process/observer';
export { perThread } from './process/per-thread';
export { noteRequest, watchRequests } from './process/requests';
export { watchSandbox } from './process/sandbox';
export { followedEnvironment } from './process/tickets';
export { noteAddon } from './process/watch-addons';
export { watchStringified } from './process/watch-text';
export { watchVariables } from './process/watch-variables';
export { wrap } from './process/wrap';
export { quietly } from './quietly';
export { type Compiled, runOf, type SourceMap } from './scripts';
export { findSession, RECORD_VARIABLE, type Session } from './session';
export type { FileEnd, TaskName } from './task/assemble';
export { originFinder } from './task/family';
export { beginTask, nameOfTask, type RecordingTask } from './task/task';
export { readTrace, readTraces, removeTraces, traceFolder, TRACES_FOLDER } from './traces';
export { writeWhole } from './write-whole';
