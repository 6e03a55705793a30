// What other packages may use, as `@nx-impact/plugin/doctor`.
export { diagnose, type Diagnosis } from './diagnose';
export type { TargetHealth } from './targets';
export type { Cause, RecordHealth } from './records';
