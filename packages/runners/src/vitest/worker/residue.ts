// What one test file leaves changed for the next, apart from what that file would set for itself anyway.
import { attempt } from '@nx-impact/core/model';
import { settingsAmong, watchPackages } from './packages';
import { differences, pictureOf, type Difference, type Scope } from './scope';
import type { Realm } from './state';

/** The parts of a setup: the loading of its files, their `beforeAll` hooks, and their hooks before the first test. */
export type Stage = 'load' | 'beforeAll' | 'beforeEach';

export interface SetupListener {
  beforeHooks(): void;
  /** `changes` leave out what packages did as they loaded. */
  afterStage(stage: Stage, changes: readonly Difference[], isOfLibrary: (value: unknown) => boolean): void;
}

/** The hook makes a new object for each test. */
const ANY_OBJECT = Symbol('any object');

/** The default exports and settings of the packages that Vitest has had Node load, which all files of the thread share. */
const packages = new Map<string, object>();
/** The names of those that are not a default export. */
const settings = new Set<string>();
/** All that those packages export. */
const exported = new Set<unknown>();

export class ResidueWatch {
  /** By name, the values that setup files and packages gave. */
  private readonly excused = new Map<string, Set<unknown>>();
  /** The names that packages changed as they loaded. */
  private readonly ofPackages = new Set<string>();
  /** A file in a context of its own shares only the process. */
  private readonly shared: Realm | undefined;
  private readonly start: Map<string, ReadonlyMap<PropertyKey, unknown>>;
  private readonly afterSetupHooks: (() => void)[] = [];

  constructor(
    private readonly realm: Realm,
    private readonly setup: SetupListener,
  ) {
    this.shared = realm === (globalThis as object) ? realm : undefined;
    this.start = new Map(this.picture());
    watchPackages(realm, (name) => this.loading(name));
  }

  /** Called before each setup file. Only then can a hook be added. */
  beforeSetup(): void {
    if (this.afterSetupHooks.length === 0) this.encloseSetupHooks();
  }

  /** Called between the setup files and the test file. */
  afterSetup(): void {
    if (this.afterSetupHooks.length === 0) return;
    this.excuseSetup('load', differences(this.start, this.picture()));
    for (const register of this.afterSetupHooks) register();
  }

  finish(): string[] {
    // Vitest does this next.
    this.realm.__vitest_index__.vi.restoreAllMocks();
    const isExcused = ({ name, after }: Difference) => {
      const values = this.excused.get(name);
      return values?.has(after) || (values?.has(ANY_OBJECT) && Object(after) === after);
    };
    const left = differences(this.start, this.picture()).filter(
      (each) => !isExcused(each) && !isLateSetUp(each),
    );
    return left.map(({ name }) => name).sort();
  }

  /** What a package does as it loads is done once, for whichever file needs it first. The result ends the load. */
  private loading(name: string): (exports: object) => void {
    const before = this.picture();
    return (exports) => {
      for (const key of Object.keys(exports)) exported.add(attempt(() => Reflect.get(exports, key)));
      for (const [owner, value] of this.shared ? settingsAmong(name, exports) : []) {
        packages.set(owner, value);
        if (owner !== name) settings.add(owner);
      }
      const after = this.picture();
      const changes = differences(before, after);
      this.excuse(changes);
      for (const each of changes) this.ofPackages.add(each.name);
      for (const [owner, properties] of after) if (!this.start.has(owner)) this.start.set(owner, properties);
    };
  }

  /** Hooks start in the order in which they were added, so two of these enclose those of the setup files. */
  private encloseSetupHooks(): void {
    for (const stage of ['beforeAll', 'beforeEach'] as const) {
      const add = this.realm.__vitest_index__[stage];
      let before: Scope | undefined;
      let isDone = false;
      add(() => {
        if (isDone) return;
        before = attempt(() => this.picture());
        this.setup.beforeHooks();
      });
      const close = () => {
        if (before && !isDone) this.excuseSetup(stage, differences(before, this.picture()));
        isDone = true;
      };
      this.afterSetupHooks.push(() => add(() => void attempt(close)));
    }
  }

  private excuseSetup(stage: Stage, changes: readonly Difference[]): void {
    this.excuse(changes, stage === 'beforeEach');
    this.setup.afterStage(
      stage,
      changes.filter(({ name }) => !this.ofPackages.has(name)),
      (value) => this.isOfLibrary(value),
    );
  }

  /** Whether Node, Vitest or a package had made a value before any setup asked for it. */
  private isOfLibrary(value: unknown): boolean {
    if (exported.has(value) || Object.values(this.realm.__vitest_index__).some((each) => each === value))
      return true;
    return [...this.start.values()].some((properties) => [...properties.values()].includes(value));
  }

  private excuse(changes: readonly Difference[], repeats = false): void {
    for (const { name, after } of changes) {
      const values = this.excused.get(name) ?? new Set();
      this.excused.set(name, values.add(repeats && Object(after) === after ? ANY_OBJECT : after));
    }
  }

  private picture(): Scope {
    return pictureOf(this.shared, packages);
  }
}

/** A package may finish setting itself up at its first use: a getter gives way to its value, or a plugin is registered. */
function isLateSetUp({ owner, before, after }: Difference): boolean {
  return settings.has(owner) && (typeof before === 'function' || typeof after === 'function');
}
