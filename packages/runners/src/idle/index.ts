// What other packages may use, as `@nx-impact/runners/idle`.
export type { EarlierReport } from '../narrowing/plan';
export { withIdlePreload } from './node-options';
