// What other packages may use, as `@nx-impact/core/select`.
export { parserAccidents, warmUp } from '../facts/load';
export { digestOfLockfilesAbove } from '../packages/lockfiles/above';
export { lockReaders } from '../packages/lockfiles/registry';
export type { RecordOptions } from './ask-records';
export { precisionCosts } from './costs';
export { pluginFiles } from './plugins';
export { ProjectGraph } from './project-graph';
export { type Judgement, judgeTests, selectTests } from './select';
