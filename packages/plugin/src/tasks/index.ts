// What other packages may use, as `@nx-impact/plugin/tasks`.
export { someOf } from './advice';
export { againstNx } from './saving';
