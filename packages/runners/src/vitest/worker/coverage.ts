// Sets one file's share of the user's coverage aside.
import type { Counts } from '../../coverage';
import { packageOf } from '../../record';
import { leaveCode, type TakenCoverage, type TakenModule } from '../coverage/taken';
import type { InstrumentedFile } from './instrumented';
import { isText, type Matched, type Module } from './modules';
import type { WorkerSettings } from './notes';
import type { Realm } from './state';

type Store = Readonly<Record<string, InstrumentedFile>>;

const leftCode = new WeakMap<Module, string>();

export class CoverageWatch {
  private readonly before: Readonly<Record<string, Counts>>;
  /** Vitest 1 replaces the object as it takes the counts. Later versions let them add up over the files of a thread. */
  private store: Store | undefined;

  constructor(
    private readonly realm: Realm,
    private readonly settings: WorkerSettings,
  ) {
    this.store = realm.__VITEST_COVERAGE__;
    this.before = JSON.parse(JSON.stringify(countsOf(this.store ?? {})));
  }

  /** Called whenever a suite ends at the latest, and so before Vitest takes the counts. */
  keepStore(): void {
    this.store = this.realm.__VITEST_COVERAGE__;
  }

  /** `cached` are the files that Node loaded for an earlier test file. */
  finish({ counted, uncounted, native }: Matched, cached: Iterable<string>, added: Store): TakenCoverage {
    const { session, coverage, sharesScope } = this.settings;
    const isV8 = coverage === 'v8';
    const isOwn = ({ path }: { path: string | undefined }) => path !== undefined && !packageOf(path);
    const evaluated = counted.filter(({ module, wasEvaluated }) => wasEvaluated && isOwn(module));
    const compiled = evaluated.map(({ module, script }): TakenModule => {
      const code = leftCode.get(module) ?? leaveCode(session, module.code);
      leftCode.set(module, code);
      return { id: module.name, code, offset: module.offset, script: isV8 ? script : undefined };
    });
    // Where files share Node's modules, only the first to load one covers its top level.
    const plain =
      isV8 && !sharesScope ? native.map(({ path, script }) => ({ id: path, offset: 0, script })) : [];
    const opaque = [...uncounted, ...evaluated.map(({ module }) => module).filter(isText)].filter(isOwn);
    const shared = isV8 && sharesScope ? [...cached].filter((path) => isOwn({ path })) : [];
    const { viteEnvironment, transformMode, name } = this.realm.__vitest_worker__.environment;
    const isModern = this.realm.__vitest_worker__.evaluatedModules !== undefined;
    return {
      environment: (isModern ? viteEnvironment : transformMode) ?? name,
      modules: [...compiled, ...plain],
      opaque: [...opaque.map((module) => module.name), ...shared],
      counts: isV8 ? undefined : countsOf(added),
    };
  }

  /** With Istanbul: what this file added to the counts of each module. */
  added(): Store {
    const entries = Object.entries(this.store ?? {}).map(([id, file]): [string, InstrumentedFile] => {
      const { s, f, b } = file;
      const before = this.before[id];
      const less = (counts: Counts['s'], old: Counts['s'] = {}) =>
        Object.fromEntries(Object.entries(counts).map(([key, count]) => [key, count - (old[key] ?? 0)]));
      const arms = Object.entries(b).map(([key, all]) => [
        key,
        all.map((count, arm) => count - (before?.b[key]?.[arm] ?? 0)),
      ]);
      return [id, { ...file, s: less(s, before?.s), f: less(f, before?.f), b: Object.fromEntries(arms) }];
    });
    return Object.fromEntries(entries);
  }
}

function countsOf(store: Store): Record<string, Counts> {
  return Object.fromEntries(Object.entries(store).map(([id, { s, f, b }]) => [id, { s, f, b }]));
}
