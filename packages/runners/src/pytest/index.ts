// What other packages may use, as `@nx-impact/runners/pytest`.
export { execWithPlugin } from './exec';
