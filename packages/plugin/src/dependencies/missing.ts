import { createHash } from 'node:crypto';
import { documentCache, observeDisturbance } from '@nx-impact/core/cache';
import { buildGraph } from '@nx-impact/core/graph';
import { BUILD_DIGEST, projectFinder, type ResolutionMethod, type Snapshot } from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { askNx } from '../workspace/ask-nx';
import { acyclicAdditions, type ProjectEdge } from './acyclic';

const CERTAIN: readonly ResolutionMethod[] = ['scope', 'import', 'server'];
const ENTRIES = 4;

/** The project edges that the symbol graph has and Nx lacks. Runs in a child process. */
export async function missingDependencies({ root }: { readonly root: string }): Promise<ProjectEdge[]> {
  const workingTree = await openSnapshot(root);
  const hash = createHash('sha1').update(BUILD_DIGEST);
  workingTree.files.forEach(({ blob }, path) => hash.update(`${path}\0${blob}`));
  const key = hash.digest('hex');
  const cache = documentCache<ProjectEdge[]>(root, 'dependencies', ENTRIES);
  const cached = cache.read(key);
  if (cached) return cached;
  const { answer: edges, disturbance } = await observeDisturbance(workingTree, () =>
    findMissing(workingTree),
  );
  if (!disturbance.touchesAnything()) cache.write(key, edges);
  return edges;
}

async function findMissing(workingTree: Snapshot): Promise<ProjectEdge[]> {
  // Nx does not show a plugin the edges of the others, and a cycle may pass through any of them.
  const { workspace } = await askNx(workingTree.root);
  const { nodes, edges } = await buildGraph(workingTree, workspace);
  const projectOf = projectFinder(workspace.projects);
  const found = new Map<string, ProjectEdge>();
  for (const edge of edges) {
    const file = nodes.get(edge.target)?.file;
    if (!file || edge.ambiguous || !CERTAIN.includes(edge.method)) continue;
    const [source, target] = [projectOf(edge.file)?.name, projectOf(file)?.name];
    if (source && target && source !== target) found.set(`${source}\0${target}`, { source, target });
  }
  const candidates = [...found.keys()].sort().map((key) => found.get(key)!);
  return acyclicAdditions(new Map(workspace.projects.map((p) => [p.name, p.dependencies])), candidates);
}
