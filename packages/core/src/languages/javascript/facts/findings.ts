import type { Node } from 'oxc-parser';
import { type File, type Mutable, target } from './file';
import type { Handover, MethodCall, PathMention, Reference, Sign, Target, Unit, Use } from './model';

type Gathered = Pick<
  Unit,
  | 'references'
  | 'methodCalls'
  | 'names'
  | 'indexed'
  | 'handovers'
  | 'paths'
  | 'signs'
  | 'stringified'
  | 'runsUnknownCode'
  | 'loadsUnknownFile'
>;

/** What one unit's code refers to, without repeats. */
export class Findings {
  readonly names = new Set<string>();
  readonly indexed = new Set<string>();
  readonly signs = new Set<Sign>();
  /** The expressions whose value is only compared or overwritten, and goes no further. */
  readonly onlyTested = new Set<Node>();
  runsUnknownCode = false;
  loadsUnknownFile = false;
  private readonly references = new Map<string, Mutable<Reference> & { at: number[] }>();
  private readonly methodCalls = new Map<string, MethodCall & { at: number[] }>();
  private readonly handovers = new Map<string, Handover>();
  private readonly stringified = new Map<string, Target>();
  private readonly paths = new Map<string, PathMention>();

  constructor(private readonly file: File) {}

  refer(to: string | number, path: readonly string[], use: Use, node: Node, sealed = false): void {
    const key = `${typeof to} ${to} ${use} ${path.join(' ')}`;
    const known = this.references.get(key) ?? { ...target(to, path), use, at: [], sealed: true };
    if (!sealed) known.sealed = undefined;
    known.at.push(...this.file.source.locate(node.start));
    this.references.set(key, known);
  }

  callMethod(name: string, receiver: MethodCall['receiver'], node: Node): void {
    const key = receiver ? JSON.stringify([name, receiver]) : name;
    const known = this.methodCalls.get(key) ?? { name, receiver, at: [] };
    known.at.push(...this.file.source.locate(node.start));
    this.methodCalls.set(key, known);
  }

  handOver(value: Target, callee: Target | undefined): void {
    this.handovers.set(JSON.stringify([value, callee]), { value, callee });
  }

  turnIntoText(value: Target): void {
    this.stringified.set(JSON.stringify(value), value);
  }

  mentionPath(glob: string, kind: PathMention['kind'], node: Node): void {
    const key = `${kind} ${glob}`;
    if (!this.paths.has(key))
      this.paths.set(key, { glob, kind, line: this.file.source.locate(node.start)[0] });
  }

  gathered(): Gathered {
    return {
      references: [...this.references.values()],
      ...(this.methodCalls.size > 0 && { methodCalls: [...this.methodCalls.values()] }),
      ...(this.names.size > 0 && { names: [...this.names] }),
      ...(this.indexed.size > 0 && { indexed: [...this.indexed] }),
      ...(this.handovers.size > 0 && { handovers: [...this.handovers.values()] }),
      ...(this.paths.size > 0 && { paths: [...this.paths.values()] }),
      ...(this.signs.size > 0 && { signs: [...this.signs] }),
      ...(this.stringified.size > 0 && { stringified: [...this.stringified.values()] }),
      ...(this.loadsUnknownFile && { loadsUnknownFile: true }),
      ...(this.runsUnknownCode && { runsUnknownCode: true }),
    };
  }
}

/** Where a walk through a unit's code has got to. */
export interface Place {
  readonly file: File;
  readonly found: Findings;
  /** The top-level name that the code belongs to. */
  readonly owner: string;
}

/** What a walk needs to know about the declaration that it is in. */
export interface Surroundings {
  /** Functions that are units of their own. */
  readonly omit: ReadonlySet<Node>;
  /** The annotation or initialiser of each field of the class. */
  readonly fields: ReadonlyMap<string, Node>;
  /** The constant may be used as a path in another file. */
  readonly exported: boolean;
}
