import type { Snapshot, Workspace } from '@nx-impact/core/model';
import type { Callee, Calls, Definition, Input, Run, Signature, Survey } from '@nx-impact/core/verify';
import type { ProbeRequest } from '../probe/protocol';

/** The scratch copy, in which one revision at a time is in place. */
export interface Scratch {
  readonly root: string;
  /** An empty folder, which stands in for the system's temporary one. */
  readonly temp: string;
  /** The time of `Date.now()` at which all work ends. */
  readonly deadline: number;
}

/** How code is loaded: as one test target loads it. */
export interface Bench {
  readonly runner: string;
  readonly request: ProbeRequest;
  /** A path that the runner takes for a test. */
  readonly sampleTest: string;
}

export interface Subject {
  readonly file: string;
  readonly definition: Definition;
}

/** What a harness reports, one to a line. */
export type Report =
  | { readonly kind: 'ready' | 'loaded' | 'done' }
  | { readonly kind: 'run'; readonly run: Run }
  | { readonly kind: 'answer'; readonly answer: unknown }
  | { readonly kind: 'failed'; readonly message: string }
  /** Without an input, the test called the function with what could not be copied. */
  | { readonly kind: 'capture'; readonly id: string; readonly test: string; readonly input?: Input }
  | { readonly kind: 'stopped'; readonly test: string }
  /** `failures` names the tests of the file that failed. */
  | { readonly kind: 'tested'; readonly test: string; readonly failures: readonly string[] };

export interface CallRequest {
  readonly callee: Callee;
  readonly calls: Calls;
}

/** A process that reads requests and writes reports. */
export interface Harness {
  send(request: object): void;
  /** Undefined if the process ended, or was silent for so long and has been ended. */
  next(milliseconds: number): Promise<Report | undefined>;
  stop(): Promise<void>;
}

/** All that `verify` needs of a language. A new one is a folder here, and a line in `verifiers.ts`. */
export interface Verifier {
  /** Throws if the file cannot be read, with the reason. */
  survey(file: string, text: string): Promise<Survey>;
  /** The file with the named functions reporting their calls and the lines that they run. */
  instrument(file: string, text: string, names: readonly string[]): Promise<string>;
  /** What an installed package may do to the world outside the process, such as `uses axios, which may…`. */
  effectOfLibrary(importer: string, specifier: string): string | undefined;
  /** For the revision in place, before it is instrumented. Undefined where the types could not be read. */
  signatures(
    subjects: readonly Subject[],
    bench: Bench | undefined,
    scratch: Scratch,
  ): Promise<(Signature | undefined)[]>;
  /** Resolves to a harness that takes a `CallRequest`, or to the reason why there is none. */
  startCalls(file: string, bench: Bench | undefined, scratch: Scratch): Promise<Harness | string>;
  /** The harness reports what the tests pass to instrumented functions, and how each file ends. */
  startTests(tests: readonly string[], bench: Bench, scratch: Scratch): Harness;
  /** Whether loading modules anew takes a new process. */
  readonly restartsToReload: boolean;
  /** Whether the guard sees native code. Only then may a function with effects run on what its tests passed. */
  readonly guardsNativeCode: boolean;
  close(): Promise<void>;
}

export type VerifierFactory = (workspace: Workspace, workingTree: Snapshot) => Verifier;
