// What other packages may use, as `@nx-impact/runners/narrowing`.
export { countFiles, say } from './announce';
export { findTask } from './claim';
export { argumentsThatMatter, judgeForwarded } from './forwarded-flags';
export { inheritanceOf } from './inherited';
export {
  type Advice,
  MODE_VARIABLE,
  type Plan,
  PLAN_VARIABLE,
  type PlannedTask,
  type RequiredTask,
  type Skip,
} from './plan';
export { isForeseen } from './provisos';
export { readTallies, type Tally } from './tally';
export { mentionsTests } from './test-words';
export { planVariables } from './variables';
