// What other packages may use, as `@nx-impact/plugin/scratch`.
export { withCommitCheckedOut } from './commit';
export { separateGeneratedCode } from './generated-code';
