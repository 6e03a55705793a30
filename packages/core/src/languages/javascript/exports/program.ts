import type { FactsTable } from '../../../model/language';
import type { Resolution, Resolver } from '../../../model/resolution';
import { isSource } from '../extensions';
import {
  type ModuleFacts,
  OWN_EXPORTS,
  type Request,
  type Target,
  type Unit,
  WHOLE_EXPORT,
} from '../facts/model';
import { type Hop, moduleName } from './route';

/** A file's facts, indexed by name. */
export interface Module {
  readonly facts: ModuleFacts;
  readonly units: ReadonlyMap<string, Unit>;
  readonly imports: ReadonlyMap<string, Target>;
  readonly exports: ReadonlyMap<string, Target>;
}

/** What a name stands for, once imports, aliases, barrels and namespaces have been followed. */
export type Binding = Destination & { readonly route: readonly Hop[] };

type Destination =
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

/** A target that is still to be followed, with the route to the file in which it stands. */
type Pending = readonly [file: string, target: Target, route: readonly Hop[]];

interface Stars {
  /** For each module, the `export *` that lead straight to it. */
  readonly entries: ReadonlyMap<string, readonly (readonly [file: string, request: number])[]>;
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

  /** The index comes from the file's own facts, so a request that is not there is a fault of nx-impact. */
  requestAt(file: string, index: number): Request {
    const request = this.parsed(file).facts.requests[index];
    if (!request) throw new Error(`The facts of ${file} have no request ${index}.`);
    return request;
  }

  resolve(file: string, request: number): Resolution {
    let known = this.resolutions.get(file);
    if (!known) this.resolutions.set(file, (known = []));
    const { specifier, style } = this.requestAt(file, request);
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

  /** What an import or export adds to a route. That is nothing for the plain export of a declaration. */
  hopsOf(file: string, { to, path, form }: Target): Hop[] {
    const request = typeof to === 'number' ? this.module(file)?.facts.requests[to] : undefined;
    if (!request || typeof to !== 'number') return form ? [{ file, form }] : [];
    const module = moduleName(request, this.resolve(file, to));
    return [
      { file, request, module, name: path?.[0] ?? '*', form: request.loads === 'never' ? 'type' : form },
    ];
  }

  /** Every `export *` by which a name gets from `owner` to `barrel`. Each is the hop that a named export would be. */
  starRoute(barrel: string, owner: string, name: string): Hop[] {
    if (barrel === owner) return [];
    const { entries } = this.starsOf(barrel);
    const route: Hop[] = [];
    const passed = new Set([owner]);
    for (const module of passed) {
      for (const [file, to] of (module !== barrel && entries.get(module)) || []) {
        route.unshift(
          ...this.hopsOf(file, { to, path: [name] }).map((hop): Hop => ({ ...hop, isStar: true })),
        );
        passed.add(file);
      }
    }
    return route;
  }

  /** The names for which a barrel's `export *` offer different values. */
  clashingNames(barrel: string): string[] {
    const module = this.module(barrel);
    if (!module || module.facts.stars.length < 2) return [];
    const repeated = [...this.starsOf(barrel).offers].filter(([, owners]) => owners.length > 1);
    return repeated.flatMap(([name]) => {
      const bindings = this.bind(barrel, { to: OWN_EXPORTS, path: [name] });
      const values = bindings.flatMap((each) =>
        each.kind === 'unit' && each.unit.kind !== 'type' ? [each.unit] : [],
      );
      return new Set(values).size > 1 ? [name] : [];
    });
  }

  /** The module of a file whose facts have given a name or a request, and which therefore has been parsed. */
  private parsed(file: string): Module {
    const module = this.module(file);
    if (!module) throw new Error(`${file} has no facts in which to follow a name.`);
    return module;
  }

  private follow(start: string, startTarget: Target, via?: Set<string>): Binding[] {
    const found: Binding[] = [];
    const pending: Pending[] = [[start, startTarget, this.hopsOf(start, startTarget)]];
    let seen: Set<string> | undefined;
    for (let next = pending.pop(), steps = 0; next; next = pending.pop()) {
      const [file, { to, path = [] }, route] = next;
      if (++steps > 16) {
        const key = `${file}\0${to}\0${path}`;
        if ((seen ??= new Set()).has(key) || path.length > MAX_PATH) continue;
        seen.add(key);
      }
      via?.add(file);
      const module = this.parsed(file);
      if (typeof to === 'string') {
        const imported = module.imports.get(to);
        const unit = module.units.get(to);
        if (unit) found.push({ kind: 'unit', file, unit, path, route });
        if (imported) pending.push(this.through(file, imported, path, route));
        if (!unit && !imported) found.push({ kind: 'missing', file, name: to, route });
      } else if (to === OWN_EXPORTS) {
        const owners = this.exportersOf(file, path, route);
        const name = path[0];
        if (name === undefined) found.push({ kind: 'namespace', file, route });
        else if (owners.length === 0) found.push({ kind: 'missing', file, name, route });
        pending.push(...owners);
      } else {
        const resolution = this.resolve(file, to);
        const { specifier } = this.requestAt(file, to);
        if (resolution.kind !== 'file')
          found.push({ kind: 'external', file, specifier, resolution, path, route });
        else if (specifier.includes('?') || !this.module(resolution.path))
          found.push({ kind: 'opaque', file: resolution.path, route });
        else pending.push([resolution.path, { to: OWN_EXPORTS, path }, route]);
      }
    }
    return found;
  }

  /** Goes through an import or export of `file`, with `rest` still to be read from what it gives. */
  private through(file: string, target: Target, rest: readonly string[], route: readonly Hop[]): Pending {
    const path = [...(target.path ?? []), ...rest];
    return [file, { to: target.to, path }, route.concat(this.hopsOf(file, target))];
  }

  private exportersOf(file: string, path: readonly string[], route: readonly Hop[]): Pending[] {
    const [name, ...rest] = path;
    if (name === undefined) return [];
    const { imports, exports, facts } = this.parsed(file);
    const own = exports.get(name);
    const found = own ? [this.through(file, own, rest, route)] : [];
    if (facts.commonJs && name === 'default') found.push([file, { to: OWN_EXPORTS, path: rest }, route]);
    const whole = exports.get(WHOLE_EXPORT);
    // `module.exports = require('x')` passes on the default export of `x`, too.
    if (whole && name === 'default' && imports.has(WHOLE_EXPORT))
      found.push([file, { to: whole.to, path }, route]);
    if (found.length > 0) return found;
    if (whole) return [[file, { to: whole.to, path }, route]];
    // An inherited method such as `hasOwnProperty` or `valueOf` sees every export.
    if (facts.commonJs && name in Object.prototype) return [[file, { to: OWN_EXPORTS }, route]];
    if (name === 'default' || facts.stars.length === 0) return [];
    const { offers, open } = this.starsOf(file);
    const offered = offers.get(name) ?? [];
    const owners =
      offered.length > 1 ? this.starClosure(file, name).filter((each) => offered.includes(each)) : offered;
    const routeTo = (owner: string): Hop[] => route.concat(this.starRoute(file, owner, name));
    // A CommonJS module whose exports are not listed may have the name too, and then which one wins is up to the compiler.
    const unlisted = owners.length > 0 ? open.filter((star) => this.hasUnlistedExports(...star)) : open;
    return [
      ...owners.map((owner): Pending => [owner, { to: OWN_EXPORTS, path }, routeTo(owner)]),
      ...unlisted.map(([owner, to]) => this.through(owner, { to, path: [name] }, rest, routeTo(owner))),
    ];
  }

  private hasUnlistedExports(file: string, request: number): boolean {
    const resolution = this.resolve(file, request);
    return resolution.kind === 'file' && this.module(resolution.path)?.exports.has(WHOLE_EXPORT) === true;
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
    const entries = new Map<string, [string, number][]>();
    for (const file of this.starClosure(start)) {
      const module = this.module(file);
      for (const name of module?.exports.keys() ?? []) offers.set(name, [...(offers.get(name) ?? []), file]);
      for (const request of module?.facts.stars ?? []) {
        const resolution = this.resolve(file, request);
        const other = resolution.kind === 'file' ? this.module(resolution.path) : undefined;
        if (resolution.kind === 'file')
          entries.set(resolution.path, [...(entries.get(resolution.path) ?? []), [file, request]]);
        // CommonJS can add exports in ways that its facts do not list.
        if (!other || other.facts.commonJs) open.push([file, request]);
      }
    }
    this.stars.set(start, { entries, offers, open });
    return { entries, offers, open };
  }
}
