// An end-to-end test has no static skip: once Nx calls its target affected, it runs unless its record holds.
import { isSource } from '../languages/javascript/extensions';
import type { Reason } from '../model/selection';
import type { FileChange } from '../model/snapshot';
import type { EndToEnd } from '../model/test-target';

export function endToEndReason({ sign }: EndToEnd, file: string | undefined): Reason {
  const message = `is end-to-end, as ${sign}, and no record shows that it passes with ${file ?? 'these packages'}`;
  return { kind: 'widened', message, chain: file ? [{ file, note: 'changed' }] : [] };
}

/** What the records of an end-to-end target know about the builds of its subject. */
export interface Builds {
  /** The tests that run for another reason. */
  readonly running: readonly string[];
  /** The tests that a record spares and that may be chosen, the best choice first. */
  readonly spared: readonly string[];
  /** Whether a test passed with all of the subject's sources as they are. */
  wasBuilt(test: string): boolean;
  /** Whether a test loaded a file when it last ran. */
  loads(test: string, file: string): boolean;
  hasPassedWith(test: string, file: string): boolean;
}

/**
 * A record that holds says nothing of whether the app still compiles. A build checks all its sources, types included,
 * so some test has to start it. A dev server compiles a module only when it is asked for, so some test has to ask.
 */
export function buildWitnesses(changes: readonly FileChange[], builds: Builds): Map<string, Reason> {
  const { running, spared } = builds;
  const chosen = new Map<string, Reason>();
  const choose = (test: string | undefined, file: string, message: string): void => {
    const chain = [{ file, note: 'has to be compiled' }];
    if (test) chosen.set(test, { kind: 'witness', message, chain });
  };
  const files = changes.map(({ path }) => path).filter(isSource);
  for (const file of files) {
    const loads = (test: string): boolean => builds.loads(test, file);
    const isServed =
      [...running, ...chosen.keys()].some(loads) || spared.some((test) => builds.hasPassedWith(test, file));
    if (!isServed) choose(spared.find(loads), file, `loads ${file}, to show that the app still compiles`);
  }
  const [first] = files;
  if (first && running.length + chosen.size === 0 && !spared.some(builds.wasBuilt))
    choose(spared[0], first, `starts the app, to show that it still builds after the change to ${first}`);
  return chosen;
}
