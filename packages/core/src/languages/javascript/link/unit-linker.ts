import type { Cascade } from '../../../graph/cascade';
import type { Edge, Relation, ResolutionMethod, SymbolNode, UnresolvedReference } from '../../../model/graph';
import type { MethodCall, Reference, Unit, Use } from '../facts/model';
import { reasonFor } from './imports';
import type { Declared, Lookup, MemberAnswer } from './lookup';
import { idOf } from './nodes';
import { isStandardMethod } from './standard-methods';

export interface Linking {
  readonly nodes: ReadonlyMap<string, SymbolNode>;
  readonly edges: Edge[];
  readonly unresolved: UnresolvedReference[];
  readonly lookup: Lookup;
  readonly cascade: Cascade;
  /** The methods that the workspace calls on values which are known to be a library's. */
  readonly libraryMethods: Set<string>;
}

interface OpenCall {
  readonly source: string;
  readonly at: readonly number[];
  readonly name: string;
  readonly owner: string | undefined;
}

const relations: Record<Exclude<Use, 'load'>, Relation> = {
  value: 'references',
  call: 'calls',
  new: 'calls',
  io: 'calls',
  extends: 'inherits',
  implements: 'inherits',
  type: 'type-reference',
  metadata: 'type-reference',
};

/** A tie among more says nothing. */
const MAX_CANDIDATES = 5;

/** Turns what one top-level unit and its members refer to into edges. */
export class UnitLinker {
  private readonly id: string;
  private source: string;
  private readonly openCalls: OpenCall[] = [];

  constructor(
    private readonly graph: Linking,
    private readonly file: string,
    private readonly unit: Unit,
  ) {
    this.id = this.source = idOf(file, unit);
  }

  link(): void {
    for (const code of [this.unit, ...(this.unit.members ?? [])]) {
      this.source = code === this.unit ? this.id : `${this.id}.${code.name}`;
      for (const reference of code.references) this.reference(reference);
      for (const call of code.methodCalls ?? []) this.methodCall(call);
    }
  }

  /** Guesses at the calls that `link` left open. Every unit is linked first, to know the libraries' methods. */
  guess(): void {
    for (const { source, at, name, owner } of this.openCalls) {
      this.source = source;
      const shared = this.graph.libraryMethods.has(name);
      const guess = this.graph.cascade({
        file: this.file,
        name,
        relation: 'calls',
        member: true,
        owner,
        shared,
      });
      if (!guess || guess.candidates.length > MAX_CANDIDATES)
        this.leave(at, name, 'calls', 'unknown receiver');
      else
        for (const { id } of guess.candidates)
          this.join(at, id, 'calls', guess.method, guess.candidates.length > 1);
    }
  }

  private reference(reference: Reference): void {
    const { use, at, to, path = [] } = reference;
    // The edge between the files stands for it.
    if (use === 'load') return;
    const relation = relations[use];
    const bindings = this.graph.lookup.bind(this.file, reference);
    const name = () => (typeof to === 'string' ? [to, ...path] : path).join('.') || 'module';
    if (bindings.length === 0) this.leave(at, name(), relation, 'no such export');
    for (const binding of bindings) {
      if (binding.kind === 'unit') this.declaration(binding, relation, at, bindings.length > 1);
      else if (binding.kind === 'opaque') this.join(at, binding.file, 'references', 'import');
      else if (binding.kind === 'external') this.leave(at, name(), relation, reasonFor(binding.resolution));
      else this.leave(at, name(), relation, binding.kind === 'missing' ? 'no such export' : 'a whole module');
    }
  }

  private declaration(
    binding: Declared,
    relation: Relation,
    at: readonly number[],
    ambiguous: boolean,
  ): void {
    const { file, unit } = binding;
    const path = binding.path[0] === 'prototype' ? binding.path.slice(1) : binding.path;
    // `f.call(x)` calls `f`.
    const names =
      relation === 'calls' && /^(?:call|apply)$/.test(path.at(-1) ?? '') ? path.slice(0, -1) : path;
    const member = names[0] === undefined ? undefined : this.graph.lookup.member(binding, names[0]);
    const found = typeof member === 'object' ? member : undefined;
    const readsOn = names.length > (found ? 1 : 0);
    const id = idOf(file, unit);

    // An instance, or a class that only inherits the member, is used as well.
    if (found && !found.id.startsWith(`${id}.`)) this.certain(at, id, file, 'references', ambiguous);
    const isType = unit.kind === 'type' && relation === 'references';
    const how = isType ? 'type-reference' : readsOn && relation === 'calls' ? 'references' : relation;
    this.certain(at, found?.id ?? id, found?.file ?? file, how, ambiguous);
    if (readsOn && relation === 'calls') {
      this.member(at, names.at(-1)!, member === 'external' ? member : undefined, names.at(-2) ?? unit.name);
    }
  }

  private methodCall({ name, receiver, at }: MethodCall): void {
    const { lookup } = this.graph;
    const self = { file: this.file, unit: this.unit };
    if (receiver === undefined) return this.member(at, name, undefined, undefined);
    if (receiver === 'global') return this.member(at, name, 'external', undefined);
    if (receiver === 'this') return this.member(at, name, lookup.member(self, name), this.unit.name);
    if (receiver === 'super') return this.member(at, name, lookup.inherited(self, name), undefined);
    this.member(
      at,
      name,
      lookup.memberOf(this.file, receiver, name),
      receiver.path?.at(-1) ?? `${receiver.to}`,
    );
  }

  private member(at: readonly number[], name: string, answer: MemberAnswer, owner: string | undefined): void {
    if (typeof answer === 'object') return this.certain(at, answer.id, answer.file, 'calls', false);
    if (answer === 'external') this.graph.libraryMethods.add(name);
    if (answer === 'external' || isStandardMethod(name)) return this.leave(at, name, 'calls', 'external');
    this.openCalls.push({ source: this.source, at, name, owner });
  }

  private certain(
    at: readonly number[],
    target: string,
    home: string,
    relation: Relation,
    ambiguous: boolean,
  ): void {
    this.join(at, target, relation, home === this.file ? 'scope' : 'import', ambiguous);
  }

  private join(
    at: readonly number[],
    target: string,
    relation: Relation,
    method: ResolutionMethod,
    ambiguous = false,
  ): void {
    for (let index = 0; index < at.length; index += 2) {
      const [line, column] = [at[index]!, at[index + 1]!];
      const edge = {
        source: this.sourceAt(line, column),
        target,
        relation,
        method,
        file: this.file,
        line,
        column,
      };
      this.graph.edges.push(ambiguous ? { ...edge, ambiguous } : edge);
    }
  }

  private leave(at: readonly number[], name: string, relation: Relation, reason: string): void {
    for (let index = 0; index < at.length; index += 2) {
      const [line, column] = [at[index]!, at[index + 1]!];
      const source = this.sourceAt(line, column);
      this.graph.unresolved.push({ source, name, relation, reason, file: this.file, line, column });
    }
  }

  private sourceAt(line: number, column: number): string {
    const part =
      this.source === this.id &&
      this.unit.parts?.find(
        (each) =>
          (line - each.line || column - each.column) >= 0 &&
          (line - each.endLine || column - each.endColumn) < 0,
      );
    return part ? `${this.id}.${part.name}` : this.source;
  }
}
