import type { Coupling } from '../../model/gate';
import type { Edge } from '../../model/graph';
import type { Step } from '../../model/selection';
import { symbolLinks } from '../links';
import { couplingOf } from '../metrics';
import { hasGrown, type Rule, type Violation } from './rule';

const MAX_EXAMPLES = 5;

export const hotspot: Rule<'hotspot'> = {
  summary: 'A symbol with many callers and many callees became markedly more coupled.',
  remedy: 'Split it by what its callers need, or pass it its collaborators.',

  check(change, { minScore, minCallers, minCallees, minIncrease }) {
    const old = symbolLinks(change.before.graph);
    const current = symbolLinks(change.after.graph);
    const isHot = ({ score, callers, callees }: Coupling) =>
      score >= minScore && callers >= minCallers && callees >= minCallees;

    return current.ends().flatMap((symbol): Violation[] => {
      const { kind, name, file, line } = change.after.graph.nodes.get(symbol)!;
      const before = couplingOf(old, symbol);
      const after = couplingOf(current, symbol);
      // Crossing the threshold is not enough: whoever adds the last caller did not make the hotspot.
      if (kind === 'file' || !isHot(after) || !hasGrown(before.score, after.score, minIncrease)) return [];

      const status = isHot(before) ? 'worse' : 'new';
      const figures = (['callers', 'callees', 'score'] as const).map(
        (key) => `${key} ${before[key]} → ${after[key]}`,
      );
      const message = `${name} is a ${status} hotspot: ${figures.join(', ')}.`;
      const evidence = [
        ...gained(old.from(symbol), current.from(symbol), 'new callee'),
        ...gained(old.to(symbol), current.to(symbol), 'new caller'),
      ];
      return [
        {
          found: { rule: 'hotspot', status, symbol, before, after, message, file, line, evidence },
          identity: [change.formerId(symbol)],
          symbol,
          paths: [file],
        },
      ];
    });
  },
};

function gained(before: ReadonlyMap<string, Edge>, after: ReadonlyMap<string, Edge>, role: string): Step[] {
  return [...after]
    .filter(([symbol]) => !before.has(symbol))
    .slice(0, MAX_EXAMPLES)
    .map(([symbol, { file, line }]) => ({ file, line, symbol, note: `${role} ${symbol}` }));
}
