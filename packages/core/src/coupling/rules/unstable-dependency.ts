import { imports, Links } from '../links';
import { coupling, couplingOf } from '../metrics';
import { importStep, type Rule, type Violation } from './rule';

export const unstableDependency: Rule<'unstable-dependency'> = {
  summary: 'A stable project gained a dependency on a much less stable one.',
  remedy: 'Move what it needs into a project that is at least as stable, or invert the dependency.',

  check({ before, after }, { minCallers, maxInstability, minGap }) {
    const old = new Links(imports(before.graph), before.projectOf);
    const current = new Links(imports(after.graph), after.projectOf);

    return current.ends().flatMap((from) => {
      const gained = [...current.from(from)].filter(([to]) => !old.from(from).has(to));
      return gained.flatMap(([to, edge]): Violation[] => {
        // The project is judged as it would be without its new dependencies.
        const source = {
          project: from,
          ...coupling(current.to(from).size, current.from(from).size - gained.length),
        };
        const target = { project: to, ...couplingOf(current, to) };
        const gap = Math.round(100 * (target.instability - source.instability)) / 100;
        if (source.callers < minCallers || source.instability > maxInstability || gap < minGap) return [];

        const message =
          `${from} (instability ${source.instability}, used by ${source.callers} projects) ` +
          `now depends on ${to} (instability ${target.instability}).`;
        const { file, line } = edge;
        return [
          {
            found: {
              rule: 'unstable-dependency',
              source,
              target,
              message,
              file,
              line,
              evidence: [importStep(edge)],
            },
            identity: [from, to],
            paths: [file, edge.target],
          },
        ];
      });
    });
  },
};
