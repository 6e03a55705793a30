import { digestOf } from '../../../model/digest';
import { memoise } from '../../../model/memoise';
import type { Target } from '../facts/model';
import { describeLoad } from './describe-load';
import { isEffect } from './evaluation';
import { inlinedRequests } from './inlined-imports';
import type { Mocking } from './mocks';
import { type MockableRead, mockableReads, readsThroughStars } from './risky-reads';
import { isTextual, loadsEagerly, type View } from './view';

export interface Import {
  /** A module of the workspace. Anything else is one effect, which `effect` names. */
  readonly file?: string;
  readonly effect?: string;
  readonly after: number;
  readonly certain: boolean;
  readonly isRequire: boolean;
  readonly request: number;
  readonly line: number;
}

/** What each module of one revision imports, reads and does as it loads, whoever loads it. */
export class ModuleLoads {
  private readonly imports = new Map<string, Import[]>();
  private readonly effectful = new Map<string, boolean>();
  private readonly copying = new Map<string, boolean>();
  private readonly mockable = new Map<string, MockableRead[]>();
  private readonly shapes = new Map<string, string>();
  readonly inlinedIn = memoise((file: string) => inlinedRequests(this.view, file));
  private readonly throughStars = memoise((file: string) => readsThroughStars(this.view, file));
  /** The same as `importsOf`, once every `import` has been moved above every `require`. */
  readonly hoistedIn = memoise((file: string) => {
    const imports = this.importsOf(file);
    return [
      ...imports.filter(({ isRequire }) => !isRequire),
      ...imports.filter(({ isRequire }) => isRequire),
    ];
  });

  readonly isReorderedByHoisting = memoise((file: string) =>
    this.hoistedIn(file).some((each, place) => each !== this.importsOf(file)[place]),
  );

  constructor(private readonly view: View) {}

  /** A text that changes whenever the file's part in any order of loading may have changed. */
  digest(file: string, mocked: Mocking['mocked']): string {
    const facts = this.view.program.module(file)?.facts;
    return JSON.stringify([
      this.importsOf(file).map(({ line, request, ...rest }) => [
        rest,
        this.inlinedIn(file).has(request),
        facts?.units.findIndex((unit) => unit.endLine > line),
      ]),
      facts?.units.flatMap(({ name, loading }) => (loading ? [name, loading.print, loading.reads] : [])),
      facts?.imports,
      facts?.stars,
      facts?.exports.filter(([, target]) => isReexport(target) || target.form),
      this.readsUnder(file, mocked).map(({ key }) => key),
    ]);
  }

  /** A text that changes whenever the file may load other files than before. */
  importedFiles(file: string): string {
    return this.importsOf(file)
      .map((each) => `${each.certain} ${each.file}`)
      .join();
  }

  /** A digest of all that a file imports, exports and evaluates. */
  shapeOf(file: string): string {
    const known = this.shapes.get(file);
    if (known) return known;
    const facts = this.view.program.module(file)?.facts;
    const shape = digestOf([file, this.digest(file, new Set()), facts?.exports]);
    this.shapes.set(file, shape);
    return shape;
  }

  readsUnder(file: string, mocked: Mocking['mocked']): MockableRead[] {
    const reads = this.mockable.get(file) ?? mockableReads(this.view, file);
    this.mockable.set(file, reads);
    const all = mocked.has(file) ? [...reads, ...this.throughStars(file)] : reads;
    return all.filter(({ under }) => under.every((module) => mocked.has(module)));
  }

  importsOf(file: string): Import[] {
    const { program } = this.view;
    let found = this.imports.get(file);
    if (found) return found;
    found = (program.module(file)?.facts.requests ?? []).flatMap((request, index): Import[] => {
      if (!loadsEagerly(this.view, request)) return [];
      const resolution = program.resolve(file, index);
      const common = {
        after: request.after ?? 0,
        certain: request.loads === 'always',
        isRequire: request.style === 'require',
        request: index,
        line: request.line,
      };
      if (resolution.kind === 'file') return isTextual(request) ? [] : [{ file: resolution.path, ...common }];
      if (resolution.kind === 'builtin') return [];
      const remark = resolution.kind === 'unresolved' ? ', which is not found' : '';
      return [{ effect: request.specifier + remark, ...common }];
    });
    this.imports.set(file, found);
    return found;
  }

  hasEffects(file: string): boolean {
    const known = this.effectful.get(file);
    if (known !== undefined) return known;
    const units = this.view.program.module(file)?.facts.units;
    // A file that is not code has effects if loading it depends on anything, as loading a stylesheet does.
    const hasEffects = units
      ? units.some((unit) => isEffect(this.view, file, unit))
      : describeLoad(this.view, file).links.length > 0;
    this.effectful.set(file, hasEffects);
    return hasEffects;
  }

  /** Whether a file reads, as it loads, the environment or another module's variable or properties. */
  copiesState(file: string): boolean {
    const known = this.copying.get(file);
    if (known !== undefined) return known;
    const { program } = this.view;
    const isChangeable = (target: Target, isLookedInto: boolean): boolean =>
      program.bind(file, target).some((binding) => {
        if (binding.kind !== 'unit' || binding.file === file) return false;
        const { kind, value } = binding.unit;
        if (value === 'primitive' || value === 'enum') return false;
        return isLookedInto || (kind === 'variable' && value === undefined);
      });
    const units = program.module(file)?.facts.units ?? [];
    const copies = units.some(
      ({ loading }) =>
        loading?.readsEnvironment ||
        loading?.reads?.some((target) => isChangeable(target, false)) ||
        loading?.checks?.some((check) => check.need !== 'extend' && isChangeable(check, true)),
    );
    this.copying.set(file, copies);
    return copies;
  }
}

/** A target's `to` is a name of the file itself, or else the index of a request. */
function isReexport({ to }: Target): boolean {
  return typeof to === 'number';
}
