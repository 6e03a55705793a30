import { languages } from '../languages/registry';
import type { PrecisionCost } from '../model/language';
import type { Snapshot } from '../model/snapshot';
import type { TestTarget } from '../model/test-target';
import type { Workspace } from '../model/workspace';

const SHOWN = 10;

/** The places that widen selections the most, by the number of pairs of test and symbol that each ties together. */
export async function precisionCosts(
  workingTree: Snapshot,
  workspace: Workspace,
  targets: readonly TestTarget[],
): Promise<PrecisionCost[]> {
  const comparison = { base: workingTree, head: workingTree, changes: [] };
  const costs: PrecisionCost[] = [];
  for (const language of languages) {
    const suites = targets.flatMap((target) => {
      if (target.kind !== 'narrowable' || target.language !== language.name) return [];
      const project = workspace.projects.find(({ name }) => name === target.project);
      // The static model never skips an end-to-end test, so nothing in one can cost it precision.
      const judged = target.suites.filter(({ endToEnd }) => !endToEnd);
      return project ? judged.map((suite) => ({ project, target, suite })) : [];
    });
    if (suites.length > 0) costs.push(...((await language.costs?.({ comparison, workspace, suites })) ?? []));
  }
  const weight = ({ tests, symbols }: PrecisionCost): number => tests * symbols;
  const heaviestFirst = costs.filter((cost) => weight(cost) > 1).sort((a, b) => weight(b) - weight(a));
  // Places in one file that tie the same tests to the same symbols would crowd out the other causes.
  const keyOf = ({ file, tests, symbols }: PrecisionCost): string => JSON.stringify([file, tests, symbols]);
  const shown = new Map<string, PrecisionCost>();
  for (const cost of heaviestFirst) if (!shown.has(keyOf(cost))) shown.set(keyOf(cost), cost);
  return [...shown.values()].slice(0, SHOWN);
}
