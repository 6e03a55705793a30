import { clustersOf, type Cluster } from '../clusters/report';
import { UserError } from '../model/error';
import type { SymbolGraph } from '../model/graph';
import type { Outline } from '../model/outline';
import type { Snapshot } from '../model/snapshot';
import type { Project } from '../model/workspace';
import { tokensIn } from '../query/context/budget';
import { outlinesOf } from '../query/outlines';
import { projectNamer } from '../query/view/view';
import { capturedOf, type Captured } from './captured';
import { abridged, describeModule, type CoreModule } from './module';
import { candidatesOf, rank } from './rank';

export interface Blueprint {
  /** Left out for the whole workspace. */
  readonly project: string | undefined;
  readonly captured: Captured;
  readonly modules: readonly CoreModule[];
  readonly clusters: readonly ClusterSummary[];
  /** How many there are, of which the budget had room for those above. */
  readonly totals: { readonly modules: number; readonly clusters: number };
}

export type ClusterSummary = Pick<Cluster, 'id' | 'name' | 'cohesion'> & {
  readonly symbols: number;
  readonly projects: readonly string[];
};

export interface BlueprintRequest {
  readonly graph: SymbolGraph;
  readonly snapshot: Snapshot;
  readonly projects: readonly Project[];
  readonly project: string | undefined;
  readonly maxTokens: number;
  /** The budget holds for what is printed, in whichever form. */
  readonly render: (blueprint: Blueprint) => string;
}

/** An outline costs a parse, so only the best by their edges and names are outlined. A module takes about this much. */
const TOKENS_PER_MODULE = 100;
const FEWEST_OUTLINES = 50;
const CLUSTERS_SHARE = 0.15;
/** The facts of each kind that a module gets. The last to fit gets fewer. */
const DETAIL = [3, 2, 1];

/** A summary in which every statement comes from the index or from a file's outline. */
export async function blueprintOf(request: BlueprintRequest): Promise<Blueprint> {
  const { graph, snapshot, projects, project, maxTokens, render } = request;
  const projectOf = projectNamer(projects);
  const inScope = ({ file }: { file: string }) => project === undefined || projectOf(file) === project;
  const candidates = candidatesOf(graph, projects).filter(inScope);
  const clusters = clustersOf(graph, projects)
    .clusters.map(summaryOf)
    .filter((cluster) => project === undefined || cluster.projects.includes(project));

  const totals = { modules: candidates.length, clusters: clusters.length };
  let blueprint: Blueprint = {
    project,
    captured: capturedOf(graph, inScope),
    modules: [],
    clusters: [],
    totals,
  };
  const least = tokensIn(render(blueprint));
  if (least > maxTokens)
    throw new UserError(`No blueprint fits in ${maxTokens} tokens: allow ${least} or more.`);
  const fits = (larger: Blueprint, limit = maxTokens) => tokensIn(render(larger)) <= limit;

  for (const cluster of clusters) {
    const larger = { ...blueprint, clusters: [...blueprint.clusters, cluster] };
    if (!fits(larger, least + CLUSTERS_SHARE * (maxTokens - least))) break;
    blueprint = larger;
  }

  const shortlist = rank(candidates, new Map()).slice(
    0,
    Math.max(FEWEST_OUTLINES, maxTokens / TOKENS_PER_MODULE),
  );
  const outlines = new Map<string, Outline>();
  for (const [file, outline] of await outlinesOf(snapshot.readAll(shortlist.map(({ file }) => file)))) {
    if ('items' in outline) outlines.set(file, outline);
  }
  for (const ranked of rank(shortlist, outlines)) {
    const module = describeModule(ranked, graph, outlines.get(ranked.file));
    const versions = DETAIL.map((most) => ({
      ...blueprint,
      modules: [...blueprint.modules, abridged(module, most)],
    }));
    const larger = versions.find((version) => fits(version));
    if (!larger) break;
    blueprint = larger;
  }
  return blueprint;
}

function summaryOf({ id, name, cohesion, symbols, projects }: Cluster): ClusterSummary {
  return { id, name, cohesion, symbols: symbols.length, projects: projects.map(({ project }) => project) };
}
