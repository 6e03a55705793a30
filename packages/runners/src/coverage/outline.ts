// Names the places of a script in a way that outlasts edits elsewhere in it, and that holds none of its text.
import { countBelow } from '@nx-impact/core/model';
import { divide, shortDigest, STATEMENT, type Division, type Region } from './regions';

/** The key of a region, and a distance into its own text. */
export type Anchor = readonly [key: string, distance: number];

/** What is stored of a script as a whole. */
export interface Shape {
  readonly effects: string;
  /** A digest of all top-level statements. */
  readonly statements: string;
}

/**
 * `whole`: what a test covered at the top level can be carried. `but-declarations`: so can all but the declarations that
 * came or went, which some other test of the run has to report. `none`: loading the script may now cover other code.
 */
export type Fit = 'whole' | 'but-declarations' | 'none';

export function fitOf(old: Shape, now: Shape): Fit {
  if (old.effects !== now.effects) return 'none';
  return old.statements === now.statements ? 'whole' : 'but-declarations';
}

/** Undefined if the code does not parse. `root` is the workspace's path, which compiled code may mention. */
export function outlineOf(code: string, root: string, filename = 'compiled.js'): Outline | undefined {
  const division = divide(code, filename, root);
  return division && new Outline(code, division);
}

export class Outline {
  readonly shape: Shape;
  private readonly statements: readonly Region[];
  private readonly starts: readonly number[];
  private readonly byKey = new Map<string, Region>();

  constructor(
    readonly code: string,
    { statements, effects }: Division,
  ) {
    this.statements = statements;
    this.starts = statements.map(({ start }) => start);
    this.shape = { effects, statements: shortDigest(statements.map(({ key }) => key).join()) };
    const add = (region: Region) => {
      this.byKey.set(region.key, region);
      region.bodies.forEach(add);
    };
    statements.forEach(add);
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  /** Whether the key is that of a top-level statement which the script no longer has. */
  hasLost(key: string): boolean {
    return key.startsWith(STATEMENT) && !this.has(key);
  }

  /** The regions that hold the character at `offset`, outermost first. The space after a statement goes with it. */
  regionsAt(offset: number): Region[] {
    const regions: Region[] = [];
    let region = this.statements[countBelow(this.starts, offset + 1) - 1];
    for (; region; region = region.bodies.find(({ start, end }) => start <= offset && offset < end))
      regions.push(region);
    return regions;
  }

  /** Where a range starts or ends. The edge of a body belongs to what encloses it, so a body that never ran may change. */
  anchorOf(offset: number, edge: 'start' | 'end'): Anchor | undefined {
    const [statement, ...bodies] = this.regionsAt(edge === 'start' ? offset : offset - 1);
    const region = bodies.findLast(({ start, end }) => start < offset && offset < end) ?? statement;
    if (!region) return undefined;
    const passed = region.holes.filter(({ end }) => end <= offset);
    return [
      region.key,
      offset - region.start - passed.reduce((sum, { start, end }) => sum + end - start - 1, 0),
    ];
  }

  offsetOf([key, distance]: Anchor): number | undefined {
    const region = this.byKey.get(key);
    if (!region) return undefined;
    let offset = region.start + distance;
    for (const { start, end } of region.holes) if (start < offset) offset += end - start - 1;
    // The space after a statement may have shrunk.
    const next = this.starts[countBelow(this.starts, region.end)] ?? this.code.length;
    return Math.min(offset, Math.max(next, region.end));
  }
}
