// Turns what a worker took into what a record keeps.
import { isAbsolute, relative } from 'node:path';
import { outlineOf, packCounters, packRanges, type Outline } from '../../coverage';
import type { Session } from '../../record';
import type { Compiler } from './compiler';
import { slashed, type Provider } from './provider';
import {
  printOf,
  STORED_VERSION,
  textOf,
  type CoveredModule,
  type OtherModule,
  type StoredCoverage,
} from './stored';
import { fileOf, readCode, urlOf, type TakenCoverage, type TakenModule } from './taken';

/** One for each run, as most modules recur in many test files. */
export class Packer {
  private readonly outlines = new Map<string, Outline | undefined>();
  private readonly others = new Map<string, OtherModule>();

  constructor(
    private readonly provider: Provider,
    private readonly session: Session,
  ) {}

  /** Undefined if some of it could not be carried exactly. */
  pack(project: string, taken: TakenCoverage, compiler: Compiler): StoredCoverage | undefined {
    const { provider } = this;
    const { environment, opaque } = taken;
    if (opaque.some((id) => provider.includes(id))) return undefined;
    const isCovered = ({ id }: TakenModule) => (taken.counts ? id in taken.counts : provider.includes(id));
    const covered = taken.modules.filter(isCovered).map((module) => this.covered(module, taken));
    if (!covered.every((module) => module !== undefined)) return undefined;
    const uncovered = taken.modules.filter((module) => !isCovered(module) && this.nameOf(module.id));
    const others = uncovered.map((module) => this.other(module, compiler));
    return { version: STORED_VERSION, provider: provider.kind, project, environment, covered, others };
  }

  private covered(module: TakenModule, { counts }: TakenCoverage): CoveredModule | undefined {
    const id = this.nameOf(module.id);
    if (!id) return undefined;
    if (counts) {
      const instrumented = this.provider.instrumentedOf(module.id);
      const outline = instrumented && this.outline(`given ${id}`, () => instrumented.code);
      const counters = outline && packCounters(outline, { ...instrumented.empty, ...counts[module.id] });
      return outline && { id, shape: outline.shape, counters };
    }
    const { script, code, offset } = module;
    const outline = this.outlineOf(module);
    const ranges =
      outline && script?.url === urlOf(module.id) && packRanges(outline, script.functions, offset);
    return ranges ? { id, shape: outline.shape, offset: code ? offset : undefined, ranges } : undefined;
  }

  private other(module: TakenModule, compiler: Compiler): OtherModule {
    const key = `${module.id} ${module.code}`;
    const known = this.others.get(key);
    if (known) return known;
    const id = this.nameOf(module.id) ?? '';
    const print = printOf(fileOf(module.id));
    const leads = !module.code || this.leadsToCovered(module.id, compiler);
    const effects = leads ? this.outlineOf(module)?.shape.effects : undefined;
    const other: OtherModule = leads ? [id, print, effects ?? 'unknown'] : [id, print];
    this.others.set(key, other);
    return other;
  }

  private leadsToCovered(start: string, compiler: Compiler): boolean {
    const reached = new Set([start]);
    for (const id of reached) {
      const imports = compiler.importsOf(id);
      if (!imports || this.provider.includes(id)) return true;
      for (const next of imports) reached.add(next);
    }
    return false;
  }

  private outlineOf({ id, code }: TakenModule): Outline | undefined {
    return this.outline(code ?? id, () => (code ? readCode(this.session, code) : textOf(id)));
  }

  private outline(key: string, read: () => string | undefined): Outline | undefined {
    if (this.outlines.has(key)) return this.outlines.get(key);
    const code = read();
    this.outlines.set(key, code === undefined ? undefined : outlineOf(code, this.session.root));
    return this.outlines.get(key);
  }

  /** Undefined outside the workspace. */
  private nameOf(id: string): string | undefined {
    const name = slashed(relative(this.session.root, id));
    return name.startsWith('../') || isAbsolute(name) ? undefined : name;
  }
}
