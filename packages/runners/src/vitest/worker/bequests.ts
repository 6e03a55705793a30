// Where one thread runs several files, the modules that Node has loaded keep their state from one to the next. So a
// library may serve a later file from what it read for an earlier one, or through a process that it started then.
// The later file inherits those uses.
import { callersOutsideNode, now, originFinder, packageOf, type Event, type EventKind } from '../../record';

interface Bequest {
  readonly event: Event;
  /** If there are any, only a file that runs one of them inherits the event. */
  readonly packages: readonly string[];
}

/** A variable may be read in a hot loop. After so many stack traces, a library is taken to be among its readers. */
const MAX_LOOKS = 20;
const READS = /^(read|probe|list|seek|variable|copy)$/;
const CONTACTS = /^(child|gap|connect|serve)$/;

const bequests = new Map<string, Bequest>();

const keyOf = (kind: EventKind, value: string): string => `${kind} ${value}`;

/** Finds out what one file leaves to those after it. */
export class Bequests {
  private readonly uses = new Map<string, { looks: number; readonly callers: Set<string> }>();

  /** `isLasting` says whether a module serves later files as it is. */
  constructor(private readonly isLasting: (path: string) => boolean) {}

  /** Called for each use as it is made, and for repeated ones too. */
  readonly onUse = (kind: EventKind, value: string): void => {
    const key = keyOf(kind, value);
    const isNewRead = READS.test(kind) && !bequests.has(key) && !packageOf(value);
    if (!isNewRead && !CONTACTS.test(kind)) return;
    const use = this.uses.get(key) ?? { looks: 0, callers: new Set() };
    this.uses.set(key, use);
    if (kind !== 'variable' || ++use.looks <= MAX_LOOKS)
      for (const caller of callersOutsideNode()) use.callers.add(caller);
  };

  /** `events` are those of the file that has just ended. */
  leave(events: readonly Event[]): void {
    const originOf = originFinder(events, () => undefined);
    for (const event of events) {
      const { kind, value } = event;
      const key = keyOf(kind, value);
      const { looks = 0, callers = [] } = this.uses.get(key) ?? {};
      const keepers = [...callers].filter(this.isLasting);
      // Node loads an addon once, and no count shows who calls it.
      if (kind === 'addon') bequests.set(key, { event, packages: [] });
      if (CONTACTS.test(kind) && keepers.length > 0) {
        const packages = [...(bequests.get(key)?.packages ?? []), ...keepers.map(packageOf)];
        bequests.set(key, { event, packages: [...new Set(packages)] });
      }
      // A callback's stack does not show which library a helper reads for, so every later file inherits a read.
      const mayBeKept = READS.test(kind) && (keepers.length > 0 || looks > MAX_LOOKS);
      // A folder that a library has found is often an earlier test's own, and what it takes from there counts by itself.
      if (mayBeKept && event.found !== 'folder' && originOf(value, now()) !== undefined)
        bequests.set(key, { event, packages: [] });
    }
  }
}

/** `ran` are the files whose code Node ran for the present test file, or one file of each package. */
export function inheritedEvents(ran: readonly string[]): Event[] {
  const names = new Set(ran.map(packageOf));
  return [...bequests.values()]
    .filter(({ packages }) => packages.length === 0 || packages.some((name) => names.has(name)))
    .map(({ event }) => event);
}
