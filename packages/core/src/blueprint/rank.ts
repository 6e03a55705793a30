import { groupBy } from '../model/group';
import { unshippedTest } from '../coupling/unshipped';
import type { Edge, SymbolGraph } from '../model/graph';
import type { Outline } from '../model/outline';
import type { Project } from '../model/workspace';
import { rolesOf, type Role } from '../query/context/evidence';
import { compareText, isGuess, isTestFile, joinsFiles } from '../query/navigate';
import { projectNamer } from '../query/view/view';

/** A file that may be a core module, with the certain uses that tie it to the rest. */
export interface Candidate {
  readonly file: string;
  readonly project: string | undefined;
  /** The uses of its symbols from other files. They are counted through barrels, and without tests. */
  readonly incoming: readonly Edge[];
  readonly userFiles: number;
  readonly userProjects: number;
  readonly usedFiles: number;
}

export interface Ranked extends Candidate {
  readonly roles: readonly Role[];
  readonly score: number;
}

/** A file that uses more than this is a list, such as one of routes, and no more central for it. */
const MOST_USED_FILES = 15;

/** The files that declare something and are shipped. A barrel declares nothing. */
export function candidatesOf(graph: SymbolGraph, projects: readonly Project[]): Candidate[] {
  const projectOf = projectNamer(projects);
  const isUnshipped = unshippedTest(projects.map(({ root }) => root));
  const nodesByFile = groupBy(graph.nodes.values(), ({ file }) => file);
  const shipped = new Set([...nodesByFile.keys()].filter((file) => !isTestFile(file) && !isUnshipped(file)));
  const fileOf = ({ target }: Edge) => graph.nodes.get(target)?.file ?? '';
  const uses = graph.edges.filter(
    (edge) => !joinsFiles(edge) && !isUncertain(edge) && shipped.has(edge.file) && fileOf(edge) !== edge.file,
  );
  const [arriving, leaving] = [groupBy(uses, fileOf), groupBy(uses, ({ file }) => file)];
  const hasCode = (file: string) => leaving.has(file) || nodesByFile.get(file)?.length !== 1;
  return [...shipped].filter(hasCode).map((file) => {
    const incoming = arriving.get(file) ?? [];
    const project = projectOf(file);
    const others = incoming.map((edge) => projectOf(edge.file)).filter((name) => name && name !== project);
    return {
      file,
      project,
      incoming,
      userFiles: new Set(incoming.map((edge) => edge.file)).size,
      userProjects: new Set(others).size,
      usedFiles: new Set(leaving.get(file)?.map(fileOf)).size,
    };
  });
}

/** The strongest first. Counts go in by their logarithms, so that no one kind of evidence decides alone. */
export function rank(candidates: readonly Candidate[], outlines: ReadonlyMap<string, Outline>): Ranked[] {
  const ranked = candidates.map((candidate) => {
    const { file, incoming, userFiles, userProjects, usedFiles } = candidate;
    const roles = rolesOf(file, outlines.get(file));
    const calls = incoming.filter(({ relation }) => relation === 'calls').length;
    const fromUsers = Math.log2(1 + userFiles) + 2 * Math.log2(1 + userProjects) + Math.log2(1 + calls) / 2;
    const fromUses = Math.log2(1 + Math.min(usedFiles, MOST_USED_FILES));
    const fromRoles = roles.reduce((sum, { line }) => sum + (line === undefined ? 1 : 2), 0);
    return { ...candidate, roles, score: Math.round(10 * (fromUsers + fromUses + fromRoles)) / 10 };
  });
  return ranked.sort((a, b) => b.score - a.score || compareText(a.file, b.file));
}

export function isUncertain({ method, ambiguous = false }: Edge): boolean {
  return ambiguous || isGuess(method);
}
