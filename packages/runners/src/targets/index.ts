// What other packages may use, as `@nx-impact/runners/targets`.
export { isNamedLikeTests } from './other-tests';
export { runners } from '../registry';
export { loadTestTargets } from './targets';
