// What other packages may use, as `@nx-impact/runners/verify`.
export { benchOf, canHost, variablesOf } from './bench';
export { Session } from './session';
export { runTests, type TestRun } from './test-run';
export type { Bench, Scratch, Verifier } from './verifier';
export { verifiers } from './verifiers';
