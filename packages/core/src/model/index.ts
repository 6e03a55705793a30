// What other packages may use, as `@nx-impact/core/model`.
export { attempt } from './attempt';
export { BREAKAGE_MESSAGE } from './breakage';
export { BUILD_DIGEST } from './build-digest';
export { DEBUG_HINT } from './debug';
export { digestOf } from './digest';
export { isUsersToFix, messageOf, UserError } from './error';
export type { Finding, GateException, Severity, Verdict } from './gate';
export type { ResolutionMethod, SymbolGraph, SymbolNode } from './graph';
export { groupBy } from './group';
export { bundlePath, cacheFolder } from './installation';
export type { PrecisionCost } from './language';
export { memoise, memoiseByValue, once } from './memoise';
export type { Options } from './options';
export type { ConditionsOf, HeldRecord, Proviso, RecordStatus, TaskConditions } from './record';
export type { Alias, ResolutionSettings } from './resolution';
export type {
  DecidedTest,
  ReasonKind,
  SelectedTest,
  Selection,
  TargetSelection,
  WholeTarget,
} from './selection';
export type { ChangeRange, Comparison, FileChange, Snapshot } from './snapshot';
export { countBelow } from './sorted';
export type { InputSet, NxPlugin, TaskDependency, TaskInputs } from './task-inputs';
export type {
  AssumedVariables,
  InjectedImport,
  ModuleSettings,
  NarrowableTarget,
  OpaqueTarget,
  StartedTask,
  Suite,
  TargetId,
  TestTarget,
  Transform,
} from './test-target';
export { servingTests } from './test-target';
export {
  type FileTrace,
  type Gap,
  type Observation,
  type Script,
  type ScriptRun,
  type TaskTrace,
  TRACE_VERSION,
  type TracedTree,
  type Variables,
  ANY_NAME,
  WITHHELD,
} from './trace';
export { type Project, projectFinder, type Target, type Workspace } from './workspace';
