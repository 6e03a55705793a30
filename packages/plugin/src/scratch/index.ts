// What other packages may use, as `@nx-impact/plugin/scratch`.
export { withCommitCheckedOut } from './commit';
export { withRecordsLent } from './records';
export { separateGeneratedCode } from './generated-code';
