import { COMMON, readParts, writePart } from '../record/parts';
import type { Session } from '../record/session';
import { serverFolders } from './environment';
import { gatherServers } from './gather';
import { registrations, type Span } from './slices';

/**
 * For a runner whose test files each leave their part as they end: adds what the servers did while each one ran.
 * Returns the addresses at which those servers listened.
 */
export function joinServers(session: Session): readonly string[] {
  if (serverFolders(session, process.env).every((folder) => registrations.read(folder).length === 0))
    return [];
  let setupBegan = Infinity;
  const spans = new Map<string, Span[]>();
  for (const { owner, events, leftAt } of readParts(session)) {
    const from = events.reduce((earliest, { time }) => Math.min(earliest, time), leftAt);
    if (owner === COMMON) setupBegan = Math.min(setupBegan, from);
    else spans.set(owner, [...(spans.get(owner) ?? []), { from, to: leftAt }]);
  }
  const testsBegan = Math.min(...[...spans.values()].flat().map(({ from }) => from));
  const servers = gatherServers(session, { from: setupBegan, to: testsBegan });
  for (const part of servers.startUp) writePart(session, COMMON, part);
  for (const [file, own] of spans)
    for (const part of servers.during(own)) writePart(session, file, { ...part, isAdded: true });
  return servers.served;
}
