// What other packages may use, as `@nx-impact/core/cache`.
export { ContentCache } from './by-content';
export { runCompiled } from './compiled';
export { observeDisturbance } from './disturbance';
export { documentCache, type DocumentCache } from './documents';
export { writeCacheFile } from './write';
