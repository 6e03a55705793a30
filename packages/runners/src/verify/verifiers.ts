import { javaScriptVerifier } from './javascript/verifier';
import { pythonVerifier } from './python/verifier';
import type { VerifierFactory } from './verifier';

/** By the name of the language. */
export const verifiers: ReadonlyMap<string, VerifierFactory> = new Map([
  ['javascript', javaScriptVerifier],
  ['python', pythonVerifier],
]);
