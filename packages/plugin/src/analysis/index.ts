// What other packages may use, as `@nx-impact/plugin/analysis`.
export { analyse, type Analysis } from './analyse';
export { publicSelection } from './public-selection';
