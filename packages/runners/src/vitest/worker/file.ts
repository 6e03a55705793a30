// Records one test file, from before its setup files until after its last hook.
import { resolve } from 'node:path';
import type { ScriptRun } from '@nx-impact/core/model';
import {
  installHooks,
  leavePart,
  markFileBoundary,
  observe,
  packageOf,
  peekAtCounts,
  startCounting,
  stopCounting,
  takeCounts,
  unobserved,
  watchRequests,
  watchStringified,
  watchVariables,
  writePart,
} from '../../record';
import type { Event, EventKind, Observer, Part } from '../../record';
import { Bequests, inheritedEvents } from './bequests';
import { CoverageWatch } from './coverage';
import { noteImports } from './imports';
import type { InstrumentedFile } from './instrumented';
import { type Matched, Modules, modulesOf, ownModules } from './modules';
import { leaveNotes, readUnmapped, SETTINGS_KEY, type WorkerSettings } from './notes';
import { stopWatchingPackages } from './packages';
import { requiredJson, watchRequiredJson } from './required-json';
import { ResidueWatch } from './residue';
import { loadedByNode, packagesThatRan, runsOf } from './runs';
import { SetupLegacy } from './setup-legacy';
import type { Realm, WorkerState } from './state';

const RUNNER = /^((rolldown-)?vite(-node|st)?|@vitest\/.*|tinypool|std-env|tinyrainbow)$/;
const FOCUS = /\.only\s*[(.`]|\bonly:\s*true/;
/** Such a fixture is torn down after the last hook. */
const WORKER_FIXTURE = /\bscope:\s*["'`]worker/;
/** Vitest's stand-in for `process.env` reads each variable from it, but does not ask it which there are. */
const WHOLE_ENV = /__vite_ssr_import_meta__\.env\b(?!\??[.[])/;
const FILTERS = ['testLocations', 'testNamePattern', 'testIds', 'testNames', 'testTagsFilter'];

/** The context that runs tests now. */
let current: {
  readonly realm?: Realm;
  readonly stringifiedAmong?: ReturnType<typeof watchStringified>;
  observer?: Observer;
} = {};
let modules: Modules | undefined;
let filesStarted = 0;
/** The files that Vite has compiled, which Vitest evaluates anew for each test file. */
const compiled = new Set<string | undefined>();
const watchedSnapshots = new WeakSet<object>();

/** Called for each context, before any of the user's modules is evaluated in it. */
export function prepareThread(realm: Realm): Modules {
  const { config, providedContext } = realm.__vitest_worker__;
  const borrowed = Boolean(config.coverage.enabled) && config.coverage.provider !== 'istanbul';
  installHooks();
  watchRequests();
  if (current.realm !== realm) current = { realm, stringifiedAmong: watchStringified(realm as never) };
  startCounting({ borrowed, once: !borrowed && !providedContext[SETTINGS_KEY].sharesScope });
  return (modules ??= new Modules(() => current.realm));
}

export class FileRecorder {
  private readonly state: WorkerState;
  private readonly settings: WorkerSettings;
  private readonly residue: ResidueWatch | undefined;
  private readonly coverage: CoverageWatch | undefined;
  private readonly bequests: Bequests | undefined;
  private readonly observer: Observer;
  private readonly isContext: boolean;
  private readonly legacy: SetupLegacy | undefined;

  constructor(
    private readonly realm: Realm,
    private readonly path: string,
  ) {
    this.isContext = realm !== (globalThis as object);
    this.state = realm.__vitest_worker__;
    this.settings = this.state.providedContext[SETTINGS_KEY];
    // V8 tells an isolated worker of each function only once, so a second file would seem not to run it.
    if (++filesStarted > 1 && !this.settings.sharesScope)
      throw new Error('The worker has run a file before.');
    // An earlier file may have put another object in its place.
    watchVariables(process);
    // Its hook leaves a global, so it comes before the scope is pictured.
    if (this.settings.sharesScope && !this.isContext) watchRequiredJson();
    const { sharesScope, project } = this.settings;
    const legacy = sharesScope ? new SetupLegacy(project, () => this.partSoFar()) : undefined;
    this.legacy = legacy;
    this.residue = legacy && new ResidueWatch(realm, legacy);
    this.coverage = this.settings.coverage && new CoverageWatch(realm, this.settings);
    current.observer?.stop();
    markFileBoundary(this.settings.session);
    // Each context evaluates packages for itself.
    this.bequests = this.settings.sharesScope && !this.isContext ? new Bequests(isLasting) : undefined;
    const onUse = (kind: EventKind, value: string) => {
      legacy?.onUse(kind, value);
      this.bequests?.onUse(kind, value);
    };
    const options = { isRunner, onUse: legacy && onUse };
    this.observer = current.observer = observe(this.settings.session, options);
    watchSnapshots(this.state);
  }

  beforeImport(source: 'collect' | 'setup'): this {
    if (source === 'collect') this.residue?.afterSetup();
    else this.residue?.beforeSetup();
    return this;
  }

  afterSuite(): void {
    this.coverage?.keepStore();
  }

  finish(): void {
    const { observer, settings } = this;
    const { session } = settings;
    const residue = this.residue?.finish();
    const matched = unobserved(() => modules?.match(takeCounts()));
    if (!matched) return;
    for (const { path } of modulesOf(matched)) compiled.add(path);
    const own = ownModules(matched);
    const ownPaths = new Set(own.map(({ path }) => path));
    const instrumented = this.coverage?.added() ?? {};
    const ranInNode = [...matched.native.map(({ path }) => path), ...packagesThatRan()];
    for (const path of ranInNode) loadedByNode.add(path);
    const runs = this.noteRuns(matched, instrumented, { isLast: true });
    const carrier = this.legacy?.carrier(matched.counted);
    if (carrier) observer.gap('other', `may use what an earlier file has left in ${carrier}`);

    const seen = observer.stop();
    const events = [...seen, ...inheritedEvents(ranInNode)];
    this.bequests?.leave(seen);
    stopWatchingPackages();
    const json = requiredJson((path) => compiled.has(path) && !loadedByNode.has(path));
    for (const event of seen)
      if (this.isCached(event) && !ownPaths.has(event.value) && json.get(event.value) !== false)
        loadedByNode.add(event.value);
    // In one part, an inherited run of a module would hide that this file has loaded it unwatched.
    for (const part of this.legacy?.inherited() ?? [])
      writePart(session, resolve(this.path), { ...part, isAdded: true });
    this.legacy?.leave({ events: seen, runs });
    leavePart(session, resolve(this.path), { events, runs });
    const coverage = unobserved(() => this.coverage?.finish(matched, loadedByNode, instrumented));
    const notes = {
      isPartial: this.isPartial(),
      mayFocus: own.some(({ code }) => FOCUS.test(code)),
      residue,
      coverage,
    };
    leaveNotes(settings, resolve(this.path), notes);
    if (!this.isContext) return;
    // Vitest could not free a context that the recorder holds, or in which V8 still counts.
    current = {};
    stopCounting();
  }

  /** Also notes what the modules may have used without the hooks seeing it. */
  private noteRuns(
    matched: Matched,
    instrumented: Readonly<Record<string, InstrumentedFile>>,
    { isLast }: { readonly isLast: boolean },
  ): ScriptRun[] {
    const { observer } = this;
    const { session } = this.settings;
    const own = ownModules(matched);
    const mentions = (pattern: RegExp) => own.some(({ code }) => pattern.test(code));
    if (mentions(WHOLE_ENV)) observer.note('copy');
    for (const path of current.stringifiedAmong?.(own, { forgets: isLast }) ?? [])
      observer.note('read', path);
    const doubted = mentions(WORKER_FIXTURE) ? new Set(own.map(({ path }) => path)) : readUnmapped(session);
    noteImports(matched, observer);
    return runsOf(matched, { session, observer, doubted, instrumented });
  }

  /** The test file itself is left out, since no setup calls it. */
  private partSoFar(): Part {
    const matched = unobserved(() => modules?.matchSoFar(peekAtCounts()));
    if (!matched) throw new Error('The thread is not prepared.');
    const counted = matched.counted.filter(({ module }) => module.path !== resolve(this.path));
    this.coverage?.keepStore();
    const runs = this.noteRuns({ ...matched, counted }, this.coverage?.added() ?? {}, { isLast: false });
    return { events: this.observer.soFar(), runs };
  }

  /** In a context, Vitest does Node's part, and keeps the files that it has read. */
  private isCached({ kind, value }: Event): boolean {
    return kind === 'load' || (this.isContext && kind === 'read' && value.endsWith('.json'));
  }

  private isPartial(): boolean {
    const { config, ctx } = this.state;
    const filters = ctx.files.flatMap((file) =>
      typeof file === 'string' ? [] : FILTERS.map((name) => file[name]),
    );
    const isFiltered = [config.testNamePattern, config.tagsFilter, ...filters].flat().some(Boolean);
    return isFiltered || config.snapshotOptions.updateSnapshot === 'all';
  }
}

/** `import.meta.env` and `vi.stubEnv` are Vitest's code, but they read for their caller. */
function isRunner(caller: string, [, next]: readonly string[]): boolean {
  return (
    RUNNER.test(packageOf(caller)) && (!next || next.startsWith('node:') || RUNNER.test(packageOf(next)))
  );
}

/** Whether a module serves later test files as it is. */
function isLasting(path: string): boolean {
  const name = packageOf(path);
  return name ? !RUNNER.test(name) && !compiled.has(path) : loadedByNode.has(path);
}

/** The runner's reads of scripts are passed over, and a snapshot may have any name. */
function watchSnapshots({ config }: WorkerState): void {
  const snapshots = config.snapshotOptions.snapshotEnvironment;
  if (watchedSnapshots.has(snapshots)) return;
  watchedSnapshots.add(snapshots);
  const read = snapshots.readSnapshotFile.bind(snapshots);
  snapshots.readSnapshotFile = (path) => {
    current.observer?.note('read', resolve(path));
    return read(path);
  };
}
