import type { FactsTable } from '../../../model/language';
import type { Resolution, Resolver } from '../../../model/resolution';
import { isSource } from '../extensions';
import { type ModuleFacts, OWN_EXPORTS, type Target, type Unit, WHOLE_EXPORT } from '../facts/model';

/** A file's facts, indexed by name. */
export interface Module {
  readonly facts: ModuleFacts;
  readonly units: ReadonlyMap<string, Unit>;
  readonly imports: ReadonlyMap<string, Target>;
  readonly exports: ReadonlyMap<string, Target>;
}

/** What a name stands for, once imports, aliases, barrels and namespaces have been followed. */
export type Binding =
  /** `path` is the properties that are read from the unit. */
  | { readonly kind: 'unit'; readonly file: string; readonly unit: Unit; readonly path: readonly string[] }
  | { readonly kind: 'namespace'; readonly file: string }
  /** A file that is not code, or could not be parsed, or is imported as text. */
  | { readonly kind: 'opaque'; readonly file: string }
  /** `file` is the module that imports it. */
  | {
      readonly kind: 'external';
      readonly file: string;
      readonly specifier: string;
      readonly resolution: Exclude<Resolution, { kind: 'file' }>;
      readonly path: readonly string[];
    }
  | { readonly kind: 'missing'; readonly file: string; readonly name: string };

interface Stars {
  /** The modules that offer each name. */
  readonly offers: ReadonlyMap<string, readonly string[]>;
  /** The requests that may offer any name. */
  readonly open: readonly (readonly [file: string, request: number])[];
}

const indexed = new WeakMap<ModuleFacts, Module>();
const MAX_PATH = 32;

/** The modules of one revision, as one resolver links them. */
export class Program {
  private readonly resolutions = new Map<string, Resolution[]>();
  private readonly modules = new Map<string, Module>();
  private readonly bound = new Map<string, Map<string, readonly Binding[]>>();
  private readonly stars = new Map<string, Stars>();

  constructor(
    readonly factsOf: FactsTable<ModuleFacts>,
    readonly resolver: Resolver,
  ) {}

  /** Undefined for a file that is not code, or could not be parsed. */
  module(file: string): Module | undefined {
    let module = this.modules.get(file);
    if (module) return module;
    const facts = isSource(file) ? this.factsOf(file) : undefined;
    if (!facts || 'unparsed' in facts) return undefined;
    module = indexed.get(facts);
    if (!module) {
      const units = new Map(facts.units.map((unit) => [unit.name, unit]));
      module = { facts, units, imports: new Map(facts.imports), exports: new Map(facts.exports) };
      indexed.set(facts, module);
    }
    this.modules.set(file, module);
    return module;
  }

  resolve(file: string, request: number): Resolution {
    let known = this.resolutions.get(file);
    if (!known) this.resolutions.set(file, (known = []));
    const { specifier, style } = this.module(file)!.facts.requests[request]!;
    return (known[request] ??= this.resolver(file, specifier, style));
  }

  /** There is more than one binding only where several `export *` offer the name. `via` gains the modules on the way. */
  bind(file: string, target: Target, via?: Set<string>): readonly Binding[] {
    if (via || target.path || typeof target.to !== 'string') return this.follow(file, target, via);
    // Most references are of a bare name, and a file repeats the same few.
    let names = this.bound.get(file);
    if (!names) this.bound.set(file, (names = new Map()));
    let found = names.get(target.to);
    if (!found) names.set(target.to, (found = this.follow(file, target)));
    return found;
  }

  private follow(start: string, startTarget: Target, via?: Set<string>): Binding[] {
    const found: Binding[] = [];
    const pending: [string, Target][] = [[start, startTarget]];
    let seen: Set<string> | undefined;
    for (let next = pending.pop(), steps = 0; next; next = pending.pop()) {
      const [file, { to, path = [] }] = next;
      if (++steps > 16) {
        const key = `${file}\0${to}\0${path}`;
        if ((seen ??= new Set()).has(key) || path.length > MAX_PATH) continue;
        seen.add(key);
      }
      via?.add(file);
      const module = this.module(file)!;
      if (typeof to === 'string') {
        const imported = module.imports.get(to);
        const unit = module.units.get(to);
        if (unit) found.push({ kind: 'unit', file, unit, path });
        if (imported) pending.push([file, { to: imported.to, path: [...(imported.path ?? []), ...path] }]);
        if (!unit && !imported) found.push({ kind: 'missing', file, name: to });
      } else if (to === OWN_EXPORTS) {
        const owners = this.exportersOf(file, path);
        if (path.length === 0) found.push({ kind: 'namespace', file });
        else if (owners.length === 0) found.push({ kind: 'missing', file, name: path[0]! });
        pending.push(...owners);
      } else {
        const resolution = this.resolve(file, to);
        const { specifier } = module.facts.requests[to]!;
        if (resolution.kind !== 'file') found.push({ kind: 'external', file, specifier, resolution, path });
        else if (specifier.includes('?') || !this.module(resolution.path))
          found.push({ kind: 'opaque', file: resolution.path });
        else pending.push([resolution.path, { to: OWN_EXPORTS, path }]);
      }
    }
    return found;
  }

  private exportersOf(file: string, path: readonly string[]): [string, Target][] {
    const [name, ...rest] = path;
    if (name === undefined) return [];
    const { exports, facts } = this.module(file)!;
    const own = exports.get(name);
    const found: [string, Target][] = own
      ? [[file, { to: own.to, path: [...(own.path ?? []), ...rest] }]]
      : [];
    if (facts.commonJs && name === 'default') found.push([file, { to: OWN_EXPORTS, path: rest }]);
    const whole = exports.get(WHOLE_EXPORT);
    // `module.exports = require('x')` passes on the default export of `x`, too.
    if (whole && name === 'default' && this.module(file)!.imports.has(WHOLE_EXPORT))
      found.push([file, { to: whole.to, path }]);
    if (found.length > 0) return found;
    if (whole) return [[file, { to: whole.to, path }]];
    // An inherited method such as `hasOwnProperty` or `valueOf` sees every export.
    if (facts.commonJs && name in Object.prototype) return [[file, { to: OWN_EXPORTS }]];
    if (name === 'default' || facts.stars.length === 0) return [];
    const { offers, open } = this.starsOf(file);
    const offered = offers.get(name) ?? [];
    const owners =
      offered.length > 1 ? this.starClosure(file, name).filter((each) => offered.includes(each)) : offered;
    return [
      ...owners.map((owner): [string, Target] => [owner, { to: OWN_EXPORTS, path }]),
      ...(owners.length > 0 ? [] : open).map(([owner, to]): [string, Target] => [owner, { to, path }]),
    ];
  }

  /** The module and those that it re-exports with `export *`, not looking past one that exports `shadowed` itself. */
  starClosure(start: string, shadowed?: string): string[] {
    const files = new Set([start]);
    for (const file of files) {
      const module = this.module(file);
      if (!module || (shadowed !== undefined && module.exports.has(shadowed))) continue;
      for (const request of module.facts.stars) {
        const resolution = this.resolve(file, request);
        if (resolution.kind === 'file') files.add(resolution.path);
      }
    }
    return [...files];
  }

  private starsOf(start: string): Stars {
    const known = this.stars.get(start);
    if (known) return known;
    const offers = new Map<string, string[]>();
    const open: [string, number][] = [];
    for (const file of this.starClosure(start)) {
      const module = this.module(file);
      for (const name of module?.exports.keys() ?? []) offers.set(name, [...(offers.get(name) ?? []), file]);
      for (const request of module?.facts.stars ?? []) {
        const resolution = this.resolve(file, request);
        const other = resolution.kind === 'file' ? this.module(resolution.path) : undefined;
        // CommonJS can add exports in ways that its facts do not list.
        if (!other || other.facts.commonJs) open.push([file, request]);
      }
    }
    this.stars.set(start, { offers, open });
    return { offers, open };
  }
}
