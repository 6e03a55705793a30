// What other packages may use, as `@nx-impact/runners/outcome`.
export { readOutcomes } from './channel';
export { describeShadow, shadowFigures } from './shadow';
