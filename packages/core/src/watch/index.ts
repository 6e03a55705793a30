// What other packages may use, as `@nx-impact/core/watch`.
export { watchWorkingTree } from './watch';
