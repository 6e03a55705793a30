import type { RecordedCode } from '../model/recorded-code';

/** A question about the working tree, such as `read a.txt`, and the print of its answer when the test ran. */
export type Mark = readonly [question: string, print: string];

/** What one test file did in one run, and the state of all that it depends on. */
export interface TestRecord {
  readonly file: string;
  readonly result: 'passed' | 'failed';
  /** When it was sealed, in milliseconds since 1970. */
  readonly at: number;
  /** Equal for two runs of the same content under the same conditions. */
  readonly state: string;
  readonly platform: string;
  readonly milliseconds: number;
  readonly gaps: readonly string[];
  readonly residue?: readonly string[] | undefined;
  /** The name of the file that holds its coverage. */
  readonly coverage?: string | undefined;
  /** What selects its whole target. The list is made anew for each check, so it may gain a question. */
  readonly key: readonly Mark[];
  readonly marks: readonly Mark[];
  /** A print of the lockfiles. While it is the same, so are `packages`. */
  readonly lock: string;
  /** The question is a package's name. */
  readonly packages: readonly Mark[];
  /** A print of the global types, which only a type check can observe. */
  readonly types: string;
  readonly code: RecordedCode;
  /** For an end-to-end test. */
  readonly app?: RecordedApp | undefined;
  readonly variables: RecordedVariables;
  /** The prints of the paths that git ignores, by their keys. */
  readonly ignored: Readonly<Record<string, string>>;
}

/** The subject of an end-to-end test, as far as the target's runs have shown it. */
export interface RecordedApp {
  /** The files from which imports lead to all that browsers and servers have loaded. */
  readonly roots: readonly string[];
  /** The names of the projects whose code it is made from or with. */
  readonly projects: readonly string[];
  /** A print of the names of the target's inputs. */
  readonly layout: string;
  /** A print of the bytes of those that are code. */
  readonly sources: string;
}

/** Like is compared with like: Nx and the runner change some variables on their way into the task. */
export interface RecordedVariables {
  readonly salt: string;
  /** What the task was expected to inherit. Null is for a variable that was not set. */
  readonly inherited: Readonly<Record<string, string | null>>;
  /** What its runner started with. */
  readonly actual: Readonly<Record<string, string | null>>;
}
