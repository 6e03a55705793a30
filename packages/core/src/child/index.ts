// What other packages may use, as `@nx-impact/core/child`.
export { Child } from './child';
export { serve } from './serve';
