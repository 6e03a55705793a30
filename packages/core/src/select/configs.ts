import { languages } from '../languages/registry';
import type { Reason } from '../model/selection';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { NarrowableTarget, Suite } from '../model/test-target';
import { reasonFrom } from './declared';
import { changedKeys } from './json-changes';

/** Says why a suite's settings may differ. Runners describe the working tree, so the head has to match that too. */
export async function configChanges(
  targets: readonly NarrowableTarget[],
  comparison: Comparison,
  workingTree: Snapshot,
): Promise<(suite: Suite) => Reason | undefined> {
  const kinds = new Map(comparison.changes.map(({ path, kind }) => [path, kind]));
  const removed = [...kinds.keys()].filter((path) => kinds.get(path) === 'removed');
  const judged = new Set<string>();
  for (const language of languages) {
    const suites = targets.flatMap((target) => (target.language === language.name ? target.suites : []));
    for (const file of new Set(suites.flatMap(({ configFiles }) => configFiles))) {
      if (kinds.has(file) && (await language.judgesConfig?.(comparison, file))) judged.add(file);
    }
  }
  const matters = (file: string, fields: readonly string[] | undefined): boolean => {
    if (!kinds.has(file) || judged.has(file)) return false;
    if (!fields || kinds.get(file) !== 'modified') return true;
    return changedKeys(comparison, file)?.some((key) => fields.includes(key)) ?? true;
  };
  const differsFromCheckout = (file: string): boolean =>
    comparison.head.files.get(file)?.blob !== workingTree.files.get(file)?.blob;
  return ({ configFiles, configFields, configPatterns = [] }) => {
    // A file that was deleted is in no list of today's files.
    const patterns = configPatterns.map((source) => new RegExp(source));
    const file =
      configFiles.find((each) => matters(each, configFields?.[each])) ??
      removed.find((path) => patterns.some((pattern) => pattern.test(`<root>/${path}`)));
    if (file) return reasonFrom('runner-config', `runs under ${file}, which changed`, file);
    const unknown = configFiles.find(differsFromCheckout);
    if (unknown === undefined) return undefined;
    const message = `has settings that are known only for the working tree, whose ${unknown} differs from the head's: check the head out to select fewer`;
    return {
      kind: 'widened',
      message,
      chain: [{ file: unknown, note: 'differs between the head and the working tree' }],
    };
  };
}
