// Deals what the servers did to the tests that were running at the time.
import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import type { Event, Part } from '../record/events';
import { isOwnPath } from '../record/process/callers';
import type { Session } from '../record/session';
import { isListed } from '../record/sources';
import { serverFolders } from './environment';
import { deaths, overlap, registrations, serverSlices, type Slice, type Span } from './slices';

export interface Servers {
  /** The addresses at which a recorded server listened. */
  readonly served: readonly string[];
  /** What they did before any test began. */
  readonly startUp: readonly Part[];
  /** What else a test that ran in these spans may depend on. */
  during(spans: readonly Span[]): Part[];
}

const LOST = { kind: 'process', note: 'uses a server that was killed before it told what it ran' } as const;

/** `setup` lasts from the task's global setup to its first test. The servers' scripts are brought into the session. */
export function gatherServers(session: Session, setup: Span): Servers {
  const testsBegan = setup.to;
  const folders = serverFolders(session, process.env);
  for (const folder of folders) if (folder !== session.folder) bringScripts(folder, session);
  const told = folders.flatMap((folder) => serverSlices.read(folder));
  const slices = [...told, ...folders.flatMap((folder) => untold(folder, told))].map((slice) => ({
    ...slice,
    events: slice.events.filter((event) => bearsOnTests(session.root, event)),
  }));

  // What a process made for one request ends with it. What a build made before the tests stays on the disk.
  const isPassing = ({ from, isLast }: Slice) => isLast && from > testsBegan;
  const isStartUp = (slice: Slice) =>
    (slice.lasts || slice.isSecond || slice.to > setup.from) && slice.to < testsBegan;
  const bearsOn = (slice: Slice, span: Span) =>
    overlap(slice, span) || (slice.lasts && !isPassing(slice) && slice.from < span.to);
  return {
    served: slices.flatMap(({ events }) =>
      events.filter(({ kind }) => kind === 'serve').map(({ value }) => value),
    ),
    startUp: slices.filter(isStartUp),
    during: (spans) =>
      slices.filter((slice) => !isStartUp(slice) && spans.some((span) => bearsOn(slice, span))),
  };
}

/** The time after the last slice of each server that did not end by itself. */
function untold(folder: string, told: readonly Slice[]): Slice[] {
  const found = deaths.read(folder);
  return registrations.read(folder).flatMap(({ process, since }) => {
    const own = told.filter((slice) => slice.process === process);
    const from = Math.max(since, ...own.map(({ to }) => to));
    if (own.some(({ isLast, isBlocked, to }) => isLast || (isBlocked && to === from))) return [];
    const to = Math.min(...found.filter((death) => death.process === process).map(({ time }) => time));
    const event: Event = { kind: 'gap', value: LOST.note, time: from, gap: LOST };
    return [{ process, from, to, lasts: false, events: [event], runs: [] }];
  });
}

/** Of what git ignores, a server reads its caches and the output of builds, which follow from the sources. */
function bearsOnTests(root: string, { kind, value }: Event): boolean {
  if (kind !== 'read') return true;
  if (!isOwnPath(root, value)) return !/[\\/]node_modules[\\/]\.[^\\/]+$/.test(value);
  return basename(value).startsWith('.env') || isListed(root, relative(root, value).replaceAll(sep, '/'));
}

function bringScripts(folder: string, session: Session): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const copy = join(session.folder, name);
    if (name.endsWith('.script') && !existsSync(copy)) copyFileSync(join(folder, name), copy);
  }
}
