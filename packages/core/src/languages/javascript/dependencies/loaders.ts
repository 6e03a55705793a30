import type { Binding } from '../exports/program';
import type { Request } from '../facts/model';
import type { Graph } from './graph';
import { isMockedUnasked } from './risky-reads';
import { isTextual, loadsEagerly, meaningOf, type View } from './view';

/** How sure it is that the compiler keeps an import. If it keeps those of one level, it keeps those before it. */
export const FIRMNESS = ['kept', 'usually-kept', 'seldom-kept'] as const;
export type Firmness = (typeof FIRMNESS)[number];

/** Which files are loaded whenever another is. The load order may assume too many, and a witness needs the opposite. */
export class Loaders {
  private readonly importers = new Map<string, [importer: string, request: number][]>();
  private readonly firmness = new Map<string, Firmness>();

  constructor(
    private readonly view: View,
    graph: Graph,
  ) {
    for (const { subject } of graph.vertices) {
      if (subject.kind !== 'load') continue;
      for (const [imported, index, request] of this.importsOf(subject.file)) {
        if (!loadsEagerly(view, request) && !request.sure) continue;
        if (isMockedUnasked(view, { request })) continue;
        const importers = this.importers.get(imported) ?? [];
        importers.push([subject.file, index]);
        this.importers.set(imported, importers);
      }
    }
  }

  /** The file, and those that load it through imports of at least this firmness and through no mocked module. */
  leadingTo(file: string, least: Firmness, mocked?: ReadonlySet<string>): Set<string> {
    const found = new Set([file]);
    for (const imported of found) {
      if (mocked?.has(imported)) continue;
      for (const [importer, request] of this.importers.get(imported) ?? []) {
        if (found.has(importer)) continue;
        if (FIRMNESS.indexOf(this.firmnessOf(importer, request)) <= FIRMNESS.indexOf(least))
          found.add(importer);
      }
    }
    return found;
  }

  /** Whether every way from the roots to a file, lazy ones too, goes through one of the replaced modules. */
  isCutOff(roots: readonly string[], file: string, replaced: ReadonlySet<string>): boolean {
    const reach = (cut: ReadonlySet<string>): boolean => {
      const reached = new Set(roots);
      for (const importer of reached) {
        for (const [imported, , request] of this.importsOf(importer)) {
          const getsPastMock = request.call !== undefined && !request.replaces;
          if (getsPastMock || !cut.has(imported)) reached.add(imported);
        }
      }
      return reached.has(file);
    };
    return replaced.size > 0 && !reach(replaced) && reach(new Set());
  }

  private importsOf(file: string): [imported: string, index: number, request: Request][] {
    const { program } = this.view;
    return (program.module(file)?.facts.requests ?? []).flatMap((request, index) => {
      if (request.loads === 'never' || !meaningOf(this.view, request) || isTextual(request)) return [];
      const resolution = program.resolve(file, index);
      return resolution.kind === 'file' ? [[resolution.path, index, request] as const] : [];
    });
  }

  private firmnessOf(file: string, index: number): Firmness {
    const key = `${index} ${file}`;
    const firmness = this.firmness.get(key) ?? this.judge(file, index);
    this.firmness.set(key, firmness);
    return firmness;
  }

  private judge(file: string, index: number): Firmness {
    const { program } = this.view;
    const facts = program.module(file)?.facts;
    const request = facts?.requests[index];
    if (!facts || !request || request.loads === 'if-kept') return 'seldom-kept';
    if (request.loads === 'unless-dropped') return 'usually-kept';
    const named = [...facts.imports, ...facts.exports].filter(([, { to }]) => to === index);
    const bindings = named.flatMap(([, target]) =>
      target.form === 'type' ? [] : program.bind(file, target),
    );
    const values = bindings.filter((binding) => binding.kind !== 'unit' || binding.unit.kind !== 'type');
    if (bindings.length === 0) return 'kept';
    if (values.length === 0) return 'seldom-kept';
    const mayBeInlined = values.every((binding) => this.mayBeConstEnum(binding));
    return request.loads === 'if-metadata' || mayBeInlined ? 'usually-kept' : 'kept';
  }

  private mayBeConstEnum(binding: Binding): boolean {
    const isEnum = binding.kind === 'unit' && binding.unit.kind === 'enum';
    return isEnum && this.view.program.module(binding.file)?.facts.constEnums !== undefined;
  }
}
