import { type Cluster, type Clusters, clustersOf, type UsedElsewhere } from '@nx-impact/core/clusters';
import { counted } from '../reports/counted';
import { loadGraph } from './load-graph';
import { printAnswer, section, type Printing } from './print';

interface Flags extends Printing {
  readonly limit?: number;
}

const DEFAULT_LIMIT = 20;

export async function clusters(flags: Flags): Promise<void> {
  const { graph, workspace } = await loadGraph();
  const all = clustersOf(graph, workspace.projects);
  if (!flags.json) return printAnswer(flags, all, () => describe(all, flags.limit ?? DEFAULT_LIMIT));
  const first = <Item>(items: readonly Item[]) => items.slice(0, flags.limit);
  printAnswer(flags, { clusters: first(all.clusters), usedElsewhere: first(all.usedElsewhere) }, () => []);
}

function describe({ clusters, usedElsewhere }: Clusters, limit: number): string[] {
  const straddling = clusters.filter(({ projects }) => projects.length > 1);
  const limited = (title: string, lines: readonly string[]) =>
    section(title, [
      ...lines.slice(0, limit),
      ...(lines.length > limit ? [`and ${lines.length - limit} more: raise --limit`] : []),
    ]);
  return [
    `${counted(clusters.length, 'cluster')}, ${straddling.length} across projects`,
    ...limited(
      'Within one project',
      clusters.filter(({ projects }) => projects.length <= 1).map(clusterLine),
    ),
    ...limited('Straddling projects', straddling.map(clusterLine)),
    ...limited('Used mostly from another project', usedElsewhere.map(usedElsewhereLine)),
  ];
}

function clusterLine({ id, name, symbols, cohesion, projects }: Cluster): string {
  const shares = projects.map(({ project, symbols }) =>
    projects.length > 1 ? `${project} ${symbols}` : project,
  );
  const size = counted(symbols.length, 'symbol').padStart(11);
  return `${String(id).padStart(7)} ${size}  cohesion ${cohesion.toFixed(2)}  ${name}  (${shares.join(', ') || 'no project'})`;
}

function usedElsewhereLine({ symbol, project, usedFrom, usersThere, users }: UsedElsewhere): string {
  return `${symbol} (${project}): ${usersThere} of ${users} users are in ${usedFrom}`;
}
