import type { Edge, SymbolGraph, SymbolNode } from '../model/graph';
import { projectFinder, type Project } from '../model/workspace';
import { certainPart } from './certain';
import { declarationOf, imports } from './links';
import { findRenames } from './renames';

export interface Revision {
  readonly graph: SymbolGraph;
  readonly projectOf: (file: string) => string | undefined;
}

/** Two revisions under the ids of the head, so that a rule can compare them directly. */
export interface Change {
  readonly before: Revision;
  readonly after: Revision;
  /** The id that a file or a symbol had at the base. */
  readonly formerId: (id: string) => string;
  /** The specifiers by which a file is meant to import a project. Empty when it declares none. */
  readonly entryPoints: (importer: string, project: string) => readonly string[];
}

export interface Revisions {
  readonly base: SymbolGraph;
  readonly head: SymbolGraph;
  readonly changedFiles: ReadonlySet<string>;
  readonly projects: readonly Project[];
  readonly entryPoints: Change['entryPoints'];
}

export function alignRevisions({ base, head, changedFiles, projects, entryPoints }: Revisions): Change {
  // What a file with a syntax error depended on is unknown, so its repair must not look like an increase.
  const unparsed = [...base.unparsed, ...head.unparsed].map(({ file }) => file);
  const old = certainPart(base, projects, unparsed);
  const current = certainPart(head, projects, unparsed);

  const renames = findRenames(old, current);
  const formerIds = new Map([...renames].map(([from, to]) => [to, from]));
  const formerId = (id: string) => formerIds.get(id) ?? id;
  const now = (id: string) => renames.get(id) ?? id;
  // A method that is gone leaves its edges to its class, which may have another id by now.
  const endNow = (id: string) => now(current.nodes.has(now(id)) ? id : declarationOf(old, id));
  const renamed = (edge: Edge) => ({ ...edge, source: endNow(edge.source), target: endNow(edge.target) });
  // A reference in an untouched file was already written, even if only the head can resolve it.
  // An import that the base resolves too is judged by each revision, since a tsconfig may now keep it.
  const oldImports = new Set(imports(old).map(importKey));
  const untouched = current.edges.filter(
    (edge) => !changedFiles.has(edge.file) && !(edge.loads && oldImports.has(importKey(edge))),
  );

  const movedTo = (id: string, node: SymbolNode) => ({
    ...(current.nodes.get(id) ?? node),
    fingerprint: node.fingerprint,
  });

  const find = projectFinder(projects);
  // Only today's projects are known, so a file in a project that has since moved counts where it is now.
  const formerProject = (file: string) => {
    const project = find(formerId(file));
    return project && project.root !== '.' ? project : find(file);
  };
  return {
    before: {
      graph: {
        ...old,
        nodes: new Map([...old.nodes].map(([id, node]) => [now(id), movedTo(now(id), node)])),
        edges: [...old.edges.map(renamed), ...untouched],
      },
      projectOf: (file) => formerProject(file)?.name,
    },
    after: { graph: current, projectOf: (file) => find(file)?.name },
    formerId,
    entryPoints,
  };
}

function importKey({ file, line, target }: Edge): string {
  return `${file}\0${line}\0${target}`;
}

/** The head as if it had all been written at once. What breaks a rule here is the standing debt. */
export function fromNothing(change: Change): Change {
  const graph = { nodes: new Map(), edges: [], unresolved: [], unparsed: [] };
  return { ...change, before: { ...change.before, graph } };
}
