// Where files share a scope, a setup may work only for the first: `globalThis.config ??= loadConfig()`. A later file
// then depends on code that it did not run, so it inherits what had been run and read when that setup was done.
import { attempt } from '@nx-impact/core/model';
import { originFinder, type Event, type EventKind, type Part } from '../../record';
import { LeftObject } from './left-object';
import type { Counted } from './modules';
import type { SetupListener, Stage } from './residue';
import type { Difference } from './scope';

/** A later file did not make these writes, so they must not excuse its reads. */
const WRITES = /^(write|link|assign)$/;
const USES_OF_PATHS = /^(read|probe|list|load)$/;

interface Legacy {
  readonly stage: Stage;
  readonly part: Part;
  readonly object: LeftObject | undefined;
}

/** Without a part, that of the whole file is taken when it ends. */
type Pending = Omit<Legacy, 'part'> & { readonly part: Part | undefined };

/** By the name of something that a setup has changed, what the last one to do so had done by then. */
const legacies = new Map<string, Legacy>();
/** By project, what its setup files did as they loaded for the first file. It may be kept where no picture shows it. */
const firstLoads = new Map<string, Part>();

/** What one file's setup leaves to later files, and what it takes from earlier ones. */
export class SetupLegacy implements SetupListener {
  private readonly changed = new Map<string, Pending>();
  /** What this file's setup has set anew, if only to the value that it had. */
  private readonly renewed = new Set<string>();
  /** By variable, whether the present stage has first read it or assigned it. */
  private readonly firstUses = new Map<string, EventKind>();
  /** The objects of earlier setups into which something may have been put before this file. */
  private readonly altered = [...legacies]
    .filter(([, { object }]) => object?.mayBeAltered())
    .map(([name]) => name);
  private firstLoad: Pick<Pending, 'part'> | undefined;

  /** `partSoFar` gives what the file has done until now. */
  constructor(
    private readonly project: string,
    private readonly partSoFar: () => Part,
  ) {}

  /** Called for each use as it is made, and for repeated ones too. */
  onUse(kind: EventKind, value: string): void {
    const isOfVariable = kind === 'variable' || kind === 'assign';
    if (isOfVariable && !this.firstUses.has(value)) this.firstUses.set(value, kind);
  }

  beforeHooks(): void {
    this.firstUses.clear();
  }

  afterStage(stage: Stage, all: readonly Difference[], isOfLibrary: (value: unknown) => boolean): void {
    for (const [variable, kind] of this.firstUses) {
      const name = `process.env.${variable}`;
      if (kind === 'assign' && legacies.get(name)?.stage === stage) this.renewed.add(name);
    }

    const changes = all.filter((change) => !isNodesLazyValue(change));
    const isFirstLoad = stage === 'load' && !firstLoads.has(this.project);
    // A look at the counts takes time. For what is set again and again, all that the file does may stand in.
    const isNew = isFirstLoad || changes.some(({ name }) => !legacies.has(name));
    const part = isNew ? attempt(() => withoutOwnWrites(this.partSoFar())) : undefined;
    if (isFirstLoad) this.firstLoad = { part };
    for (const change of changes) {
      // To name a library's export, as in `globalThis.jest = vi`, shares nothing that an import would not.
      const object = isOfLibrary(change.after) ? undefined : leftObjectOf(change);
      this.changed.set(change.name, { stage, part, object });
      this.renewed.add(change.name);
    }
  }

  /** The parts that count for this file too. */
  inherited(): Part[] {
    const parts = this.reliedOn().map(([, { part }]) => part);
    const firstLoad = firstLoads.get(this.project);
    return [...new Set(firstLoad ? [firstLoad, ...parts] : parts)];
  }

  /** The name of an object of an earlier setup that may have handed this file what another has worked out. */
  carrier(counted: readonly Counted[]): string | undefined {
    const carries = ([name, { object }]: [string, Legacy]) =>
      this.altered.includes(name) || object?.mayHaveBeenCalled(counted);
    return this.reliedOn().find(carries)?.[0];
  }

  /** `whole` is all that the file did. */
  leave(whole: Part): void {
    const lasting = withoutOwnWrites(whole);
    if (this.firstLoad) firstLoads.set(this.project, this.firstLoad.part ?? lasting);
    for (const [name, pending] of this.changed)
      legacies.set(name, { ...pending, part: pending.part ?? lasting });
  }

  private reliedOn(): [string, Legacy][] {
    return [...legacies].filter(([name]) => !this.renewed.has(name));
  }
}

/** Some getters of Node's give way to their value when they are first read. */
function isNodesLazyValue({ owner, before, after }: Difference): boolean {
  return /^(process$|node:)/.test(owner) && typeof before === 'function' && typeof after === 'object';
}

function leftObjectOf({ owner, after }: Difference): LeftObject | undefined {
  const isGlobal = owner === 'globalThis' || owner === 'process';
  return isGlobal && Object(after) === after ? new LeftObject(after as object) : undefined;
}

function withoutOwnWrites({ events, runs }: Part): Part {
  const originOf = originFinder(events, () => undefined);
  const isLasting = ({ kind, value, time }: Event) =>
    USES_OF_PATHS.test(kind) ? originOf(value, time) !== undefined : !WRITES.test(kind);
  return { events: events.filter(isLasting), runs };
}
