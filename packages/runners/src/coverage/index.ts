// Carries the coverage of one test file from the code that it ran to that code as it is now.
export { candidatesOf } from './candidates';
export {
  type Counts,
  type FileCounters,
  packCounters,
  type PackedCounters,
  unpackCounters,
} from './counters';
export { type Fit, fitOf, Outline, outlineOf, type Shape } from './outline';
export { type PackedRanges, packRanges, unpackRanges } from './ranges';
export { shortDigest } from './regions';
export { withoutReporters } from './reporters';
