// What other packages may use, as `@nx-impact/core/globs`.
export { anyGlob, matcher } from './globs';
