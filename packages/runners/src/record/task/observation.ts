// Makes one portable observation of the parts that a test, or all tests, left.
import { ANY_NAME, attempt, type Observation, type ScriptRun } from '@nx-impact/core/model';
import { keyOfPath, printOfPath } from '@nx-impact/core/trace';
import type { Event, Part } from '../events';
import { MODULE_FILE } from '../process/watch-files';
import { gapsOf, originFinder, withDescendants } from './family';
import type { Place } from './places';
import type { PortableScripts } from './portable-scripts';
import type { StartingTree } from './tree';

export interface Gathering {
  readonly root: string;
  readonly tree: StartingTree;
  readonly placesOf: (path: string) => Place[];
  readonly scripts: PortableScripts;
  readonly journals: ReadonlyMap<string, readonly Part[]>;
  readonly served: readonly string[];
  /** The paths that git ignores, and that changed while the task ran. Each observation adds its own. */
  readonly disturbed: Set<string>;
}

type Use = 'read' | 'probe' | 'list';
const DEEP = '/**';

export function observationOf(own: readonly Part[], gathering: Gathering): Observation {
  const { tree, placesOf, scripts, journals } = gathering;
  const parts = withDescendants(own, journals);
  const events = parts.flatMap((part) => part.events);
  const paths = new PathSorter(gathering);
  const originOf = originFinder(events, (path) => paths.add('probe', path, 'absent'));
  const gaps = gapsOf(events, journals, gathering.served);
  const runs = new Map<string, ScriptRun>();

  for (const part of parts) {
    const evaluated = part.runs.map(({ script, idle }) => ({ ...scripts.stored(script), idle }));
    const counted = new Set(evaluated.map(({ module }) => module));
    for (const { kind, value, time, found } of part.events) {
      if (!/^(read|probe|list|load|addon)$/.test(kind) || (kind === 'load' && counted.has(value))) continue;
      const path = originOf(value, time);
      if (path === undefined) continue;
      const isSource =
        kind === 'load' &&
        MODULE_FILE.test(path) &&
        placesOf(path).some((place) => tree.files.has(place.path));
      if (isSource) evaluated.push({ ...scripts.whole(path), idle: [] });
      else paths.add(kind === 'probe' || kind === 'list' ? kind : 'read', path, found);
    }
    for (const { id, idle, reads, gaps: stale } of evaluated) {
      runs.set(`${id} ${idle}`, { script: id, idle });
      for (const path of reads) if (originOf(path, Infinity)) paths.add('read', path);
      gaps.push(...stale);
    }
  }

  const exposed = valuesOf(events, 'expose').flatMap((path) => placesOf(path)[0]?.path ?? []);
  return {
    runs: [...runs.values()],
    ...paths.sorted(),
    unseen: valuesOf(events, 'unseen').flatMap((path) => placesOf(path)[0]?.path ?? []),
    // In a child, Node has no hook that shows who makes an `import`.
    exposed: parts.length > own.length ? [ANY_NAME, ...exposed] : exposed,
    sought: valuesOf(events, 'seek'),
    variables: valuesOf(events, 'variable'),
    copiesVariables: events.some(({ kind }) => kind === 'copy') || undefined,
    gaps: [...new Map(gaps.map((gap) => [gap.note, gap])).values()],
  };
}

function valuesOf(events: readonly Event[], wanted: Event['kind']): string[] {
  return [...new Set(events.filter(({ kind }) => kind === wanted).map(({ value }) => value))].sort();
}

class PathSorter {
  private readonly uses = { read: new Set<string>(), probe: new Set<string>(), list: new Set<string>() };
  private readonly packages = new Set<string>();
  private readonly ignored: Record<string, string> = {};

  constructor(private readonly gathering: Gathering) {}

  add(use: Use, absolute: string, found?: string): void {
    const { root, tree, placesOf, disturbed } = this.gathering;
    const depth = use === 'list' && absolute.endsWith(DEEP) ? DEEP : '';
    for (const place of placesOf(absolute.slice(0, absolute.length - depth.length))) {
      if (place.package && !tree.files.has(place.path)) {
        this.packages.add(place.package);
        continue;
      }
      const path = place.path + depth;
      if (this.uses[use].has(path)) continue;
      this.uses[use].add(path);
      if (tree.files.has(place.path) || tree.folders.has(place.path)) continue;
      const key = keyOfPath(use, path);
      // A test may make what it did not find, so a probe is printed as it was.
      this.ignored[key] = found ?? attempt(() => printOfPath(root, key)) ?? 'unreadable';
      if (use !== 'probe' && tree.isDisturbed(place.path)) disturbed.add(place.path);
    }
  }

  sorted(): Pick<Observation, 'reads' | 'probes' | 'listings' | 'ignored' | 'packages'> {
    const { read, probe, list } = this.uses;
    const [reads, probes, listings] = [[...read].sort(), [...probe].sort(), [...list].sort()];
    return { reads, probes, listings, ignored: this.ignored, packages: [...this.packages].sort() };
  }
}
