import { firstOf } from '../../../model/first-of';
import type { Reason } from '../../../model/selection';
import type { Suite } from '../../../model/test-target';
import type { Project } from '../../../model/workspace';
import { memoise, once } from '../../../model/memoise';
import type { Sign } from '../facts/model';
import { holdsLocalAddress } from '../io-modules';
import type { Changes } from './changes';
import { type Cause, explain } from './explain';
import type { Graph, Vertex } from '../dependencies/graph';
import { layoutChanges } from './layout';
import { type Exemptions, MockedLibraries, NO_EXEMPTIONS } from '../dependencies/mocked-libraries';
import { type Route, searchFor } from '../dependencies/search';
import type { Reach } from '../dependencies/subject';
import type { View } from '../dependencies/view';

/** A test that gets to `through` runs for the changes within `reach`. With `signs`, it has to get to one of them too. */
interface Rule {
  readonly through: Reach;
  readonly reach: Reach;
  readonly signs?: readonly Sign[];
}

/** The doubts that follow a path wherever the code points. */
const ROAMING: readonly Reach[] = ['runs', 'files', 'given'];

const RULES: readonly Rule[] = [
  ...(['runs', 'files', 'workspace', 'anything'] as const).map((reach) => ({ through: reach, reach })),
  { through: 'given', reach: 'given', signs: ['path', 'cwd'] },
  { through: 'named', reach: 'named', signs: ['path', 'cwd'] },
  ...ROAMING.map((through): Rule => ({ through, reach: 'workspace', signs: ['climbs', 'outside', 'cwd'] })),
  { through: 'socket', reach: 'socket', signs: ['address', 'outside', 'environment'] },
  ...(['unimported', 'data', 'styles'] as const).map((reach) => ({ through: reach, reach })),
];

const SIGN_NOTES: Readonly<Record<Sign, string>> = {
  climbs: 'may leave its project',
  outside: 'takes a value from the environment',
  environment: 'takes a value from the environment',
  cwd: 'starts from the current folder',
  path: 'has a path',
  address: 'has a local address',
  connects: 'opens a connection',
  starts: 'starts a script',
  stack: 'reads a stack trace',
  'source-text': 'turns a value into text',
};

type Search = (root: Vertex) => Route | undefined;

/** Judges the tests that reach no change, but that can observe things in a way which cannot be followed. */
export class Doubts {
  private readonly mocks: MockedLibraries;
  private readonly searches = new Map<string, Search>();

  constructor(
    private readonly graph: Graph,
    private readonly views: { readonly base: View; readonly head: View },
    private readonly changes: Changes,
    private readonly isWritten: (name: string) => boolean,
  ) {
    this.mocks = new MockedLibraries(graph, views.head);
  }

  reasonFor(root: Vertex, project: Project, suite: Suite): Reason | undefined {
    const exemptions = once(() =>
      this.placeOf('starts', root) ? NO_EXEMPTIONS : this.mocks.exemptionsOf(root.subject.file, suite),
    );
    const routeTo = memoise((reach: Reach) => this.routeTo(reach, root, exemptions));
    for (const rule of RULES) {
      const cause = this.changes.unknownCause(rule.reach, project);
      const route = cause && routeTo(rule.through);
      if (!route) continue;
      if (!rule.signs) return explain(route, cause);
      const evidence = this.evidenceFor(rule, route, root, project, suite);
      if (evidence) return explainWith(evidence, route, cause);
    }
    return (
      this.pointedReason(root, routeTo) ??
      this.layoutReason(root, 'stack') ??
      this.layoutReason(root, 'source-text')
    );
  }

  /** Where the code that a test reaches has one of a rule's signs, as a clause. */
  private evidenceFor(
    { reach, signs = [] }: Rule,
    route: Route,
    root: Vertex,
    project: Project,
    suite: Suite,
  ): string | undefined {
    // A setup file starts servers for the tests. It hands them paths only through the environment, which is a sign.
    const starts = reach === 'socket' ? [root] : [root.targets[0] ?? root, route[0]?.to ?? root];
    const doubted = route.at(-1)?.from;
    for (const sign of signs) {
      const isFar = reach === 'workspace' || (reach === 'socket' && sign !== 'address');
      // The current folder leads to other projects only where it is the workspace's.
      if (isFar && sign === 'cwd' && suite.cwd !== '.') continue;
      // Shared code does not know of the projects beside its user, unless it goes there itself.
      const folder = isFar && project.root !== '.' ? `${project.root}/` : '';
      const atDoubt = doubted?.description.signs?.includes(sign) ? doubted : undefined;
      const place = atDoubt ?? firstOf(starts, (start) => this.placeOf(sign, start, folder));
      if (place) return `${positionOf(place)} ${SIGN_NOTES[sign]}`;
    }
    return undefined;
  }

  /** A string that names a folder of another project may be given to whatever reads files. */
  private pointedReason(root: Vertex, routeTo: (reach: Reach) => Route | undefined): Reason | undefined {
    const causes = this.pointing();
    const place =
      causes.size > 0 ? this.search('pointing', () => causes.keys())(root)?.at(-1)?.to : undefined;
    const cause = place && causes.get(place);
    const route = cause && ROAMING.map(routeTo).find(Boolean);
    return route && explainWith(`${positionOf(place)} has a path that leads there`, route, cause);
  }

  private layoutReason(root: Vertex, sign: 'stack' | 'source-text'): Reason | undefined {
    const causes = sign === 'stack' ? this.layout().moved : this.layout().reworded;
    const route = causes.size > 0 ? this.search(`layout ${sign}`, () => causes.keys())(root) : undefined;
    const cause = route && causes.get(route.at(-1)?.to ?? root);
    const place = cause && this.placeOf(sign, root);
    return place && explainWith(`${positionOf(place)} ${SIGN_NOTES[sign]}`, route, cause);
  }

  private routeTo(reach: Reach, root: Vertex, exemptions: () => Exemptions): Route | undefined {
    const vertex = this.graph.find({ kind: 'unknown', file: '', name: reach });
    if (!vertex) return undefined;
    const route = this.search(`unknown ${reach}`, () => [vertex])(root);
    const last = route?.at(-1);
    if (!last || !exemptions().covers(last)) return route;
    const { key, covers } = exemptions();
    const remaining = vertex.dependents.filter((edge) => !covers(edge));
    const start = this.search(`unknown ${reach} ${key}`, () => remaining.map(({ from }) => from))(root);
    const end = remaining.find(({ from }) => from === start?.at(-1)?.to);
    return start && end && [...start, end];
  }

  /** The code with a sign that `start` leads to, among the files below `folder`. */
  private placeOf(sign: Sign, start: Vertex, folder = ''): Vertex | undefined {
    const hasSign = (vertex: Vertex): boolean =>
      vertex.description.signs?.includes(sign) === true ||
      (sign === 'address' && this.isDataWithAddress(vertex));
    const places = (): Vertex[] =>
      this.graph.vertices.filter((vertex) => hasSign(vertex) && vertex.subject.file.startsWith(folder));
    const route = this.search(`sign ${sign} ${folder}`, places)(start);
    return route && (route.at(-1)?.to ?? start);
  }

  private search(key: string, goals: () => Iterable<Vertex>): Search {
    const search = this.searches.get(key) ?? searchFor(goals(), this.isWritten);
    this.searches.set(key, search);
    return search;
  }

  private isDataWithAddress({ subject: { kind, file } }: Vertex): boolean {
    const isData = kind === 'content' && /\.(json|ya?ml|toml)$/.test(file);
    return isData && holdsLocalAddress(this.views.head.files.snapshot.read(file) ?? '');
  }

  private readonly layout = once(() =>
    layoutChanges(this.graph, this.views.base, this.views.head, this.changes),
  );

  private readonly pointing = once(() => {
    const causes = new Map<Vertex, Cause>();
    for (const vertex of this.graph.vertices) {
      const cause = vertex.description.pointsAt && this.changes.causeIn(vertex.description.pointsAt);
      if (cause) causes.set(vertex, cause);
    }
    return causes;
  });
}

function explainWith(evidence: string, route: Route, cause: Cause): Reason {
  return explain(route, { ...cause, message: `${cause.message}, as ${evidence}` });
}

function positionOf({ subject, description }: Vertex): string {
  return `${subject.file}:${description.line ?? 1}`;
}
