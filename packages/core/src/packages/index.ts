// What other packages may use, as `@nx-impact/core/packages`.
export { generatedFromChanges, writtenPackages } from '../generated/on-disk';
export { diffPackages } from './diff';
export { isPatch } from './patches';
