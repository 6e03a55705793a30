// What other packages may use, as `@nx-impact/core/records`.
export { checkRecords } from './check';
export type { RecordsRequest } from './context';
export { treeFinder } from './traced-tree';
export { type SealReport, sealTraces } from './seal';
