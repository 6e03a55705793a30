// What other packages may use, as `@nx-impact/plugin/run`.
export { run } from './run';
export { parseShard } from './shard';
