// What other packages may use, as `@nx-impact/plugin/run`.
export { type Estimate, estimateSaving } from './estimate';
export { record } from './record';
export { run } from './run';
export { parseShard } from './shard';
export { readTimings, recordedTimings } from './timings';
