// Matches V8's counts with the modules that Vitest evaluated in this thread.
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '@nx-impact/core/model';
import { packageOf, type ScriptCoverage, type SourceMap } from '../../record';
import { watchEvaluations, type Evaluation } from './evaluations';
import type { Realm } from './state';

export interface Module extends Evaluation {
  map(): SourceMap | undefined;
}

export interface Counted {
  readonly module: Module;
  readonly script: ScriptCoverage;
  /** False if only functions of an earlier evaluation ran. */
  readonly wasEvaluated: boolean;
}

export interface Matched {
  readonly counted: readonly Counted[];
  /** Those that were evaluated while nothing counted, or that cannot be told from another. */
  readonly uncounted: readonly Module[];
  /** The scripts that Node itself loaded. */
  readonly native: readonly { readonly path: string; readonly script: ScriptCoverage }[];
}

/** Vitest 4's cache of modules adds a comment of its own after the map. */
const INLINE_MAP = /^\/\/# sourceMappingURL=data:application\/json[^,]*;base64,([\w+/=]+)\s*(\/\/#.*\s*)?$/;

export class Modules {
  /** By name and length, which is all that V8 tells of a script. Null is for two that have both in common. */
  private readonly known = new Map<string, Module | null>();
  /** A function may be called long after its module was evaluated, and then V8 does not tell the length. */
  private readonly byScript = new Map<string, Module>();
  private fresh = new Set<Module>();

  /** `realmOf` gives the context that is evaluating modules now. */
  constructor(realmOf: () => Realm | undefined) {
    watchEvaluations((evaluation) => {
      const key = keyOf(evaluation.name, evaluation.length);
      const earlier = this.known.get(key);
      const module = earlier?.code === evaluation.code ? earlier : withMap(evaluation, realmOf());
      this.known.set(key, earlier === undefined || earlier === module ? module : null);
      this.fresh.add(module);
    });
  }

  /** `counts` are those since the last call. */
  match(counts: readonly ScriptCoverage[]): Matched {
    const matched = this.matchSoFar(counts);
    this.fresh = new Set();
    return matched;
  }

  /** As `match`, for counts that the next match will be given again. */
  matchSoFar(counts: readonly ScriptCoverage[]): Matched {
    const counted: Counted[] = [];
    const native: Matched['native'][number][] = [];
    const uncounted = new Set(this.fresh);
    for (const script of counts) {
      const { scriptId, url, functions } = script;
      const name = attempt(() => fileURLToPath(url)) ?? url;
      const whole = functions[0]?.ranges[0];
      const evaluated = whole?.startOffset === 0 && this.known.get(keyOf(name, whole.endOffset));
      if (evaluated) this.byScript.set(scriptId, evaluated);
      if (evaluated) uncounted.delete(evaluated);
      const module = this.byScript.get(scriptId);
      if (module) counted.push({ module, script, wasEvaluated: Boolean(evaluated) });
      else if (isAbsolute(name) && !name.includes('\0'))
        native.push({ path: resolve(name.replace(/\?.*/, '')), script });
    }
    return { counted, uncounted: [...uncounted], native };
  }
}

export function modulesOf({ counted, uncounted }: Matched): Module[] {
  return [...counted.map(({ module }) => module), ...uncounted];
}

/** Those that are files of the workspace. */
export function ownModules(matched: Matched): { path: string; code: string }[] {
  return modulesOf(matched).flatMap(({ path, code }) => (path && !packageOf(path) ? { path, code } : []));
}

/** Whether the module is a file's text or address. Before Vitest 4 its name lacks the query, such as `?raw`. */
export function isText({ code }: Module): boolean {
  return /__vite_ssr_(exports__\.default|export_default__) = "/.test(code.slice(0, 400));
}

function keyOf(name: string, length: number): string {
  return `${length} ${isAbsolute(name) ? resolve(name) : name}`;
}

/** Vitest 5 keeps a map beside the code, and earlier versions in its last line. */
function withMap(evaluation: Evaluation, realm: Realm | undefined): Module {
  const { name, code } = evaluation;
  const modules = realm?.__vitest_worker__?.evaluatedModules;
  const metas = [name, `mock:${name}`].map((id) => modules?.getModuleById(id)?.meta);
  const beside = metas.find((meta) => meta?.sourceMap && meta.code === code)?.sourceMap;
  const map = () => {
    const inline = INLINE_MAP.exec(code.slice(code.lastIndexOf('\n//# sourceMappingURL=') + 1))?.[1];
    const json = beside ?? (inline && Buffer.from(inline, 'base64').toString());
    return json ? JSON.parse(json) : undefined;
  };
  return { ...evaluation, map };
}
