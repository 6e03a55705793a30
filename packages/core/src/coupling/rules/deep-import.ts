import type { Edge } from '../../model/graph';
import type { Change, Revision } from '../change';
import { imports, Links } from '../links';
import { importStep, type Rule, type Violation } from './rule';

export const deepImport: Rule<'deep-import'> = {
  summary: 'A new import bypasses the entry points of another project.',
  remedy: 'Export what is needed from an entry point, and import it from there.',

  check(change, { minImports }) {
    const old = new Links(deepImports(change, change.before), (file) => file);
    const current = new Links(deepImports(change, change.after), (file) => file);
    const gained = current
      .ends()
      .flatMap((source) => [...current.from(source).values()])
      .filter(({ source, target }) => !old.from(source).has(target))
      .map((edge) => ({ edge, project: change.after.projectOf(edge.target)! }));
    const counts = new Map<string, number>();
    for (const { project } of gained) counts.set(project, (counts.get(project) ?? 0) + 1);

    return gained
      .filter(({ project }) => counts.get(project)! >= minImports)
      .map(({ edge, project }): Violation => {
        const { file, line, source, target, specifier = '' } = edge;
        const example = change.entryPoints(source, project)[0];
        const message = `Importing ${specifier} bypasses the entry points of ${project}, such as ${example}.`;
        return {
          found: {
            rule: 'deep-import',
            project,
            specifier,
            message,
            file,
            line,
            evidence: [importStep(edge)],
          },
          identity: [source, target].map(change.formerId),
          paths: [source, target],
        };
      });
  },
};

function deepImports({ entryPoints }: Change, { graph, projectOf }: Revision): Edge[] {
  return imports(graph).filter(({ source, target, specifier }) => {
    const project = projectOf(target);
    if (project === undefined || project === projectOf(source) || specifier === undefined) return false;
    const entries = entryPoints(source, project);
    const withoutQuery = specifier.replace(/\?.*/, '');
    return entries.length > 0 && !entries.some((entry) => matches(entry, withoutQuery));
  });
}

function matches(entry: string, specifier: string): boolean {
  const [start = '', end] = entry.split('*');
  return end === undefined ? specifier === entry : specifier.startsWith(start) && specifier.endsWith(end);
}
