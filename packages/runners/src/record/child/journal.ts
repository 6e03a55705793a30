// A child writes down each thing as it does it, so that nothing is lost if it is killed.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { attempt, type ScriptRun } from '@nx-impact/core/model';
import type { Event, Part } from '../events';
import { openSync, writeSync } from '../process/originals';
import type { Ticket } from '../process/tickets';
import type { Session } from '../session';

/** The first line says that the hooks are in place. The runs come last, if the child lives to tell them. */
type Line = 'entered' | Event | { readonly runs: readonly ScriptRun[] };

const SUFFIX = '.journal';
const { stringify } = JSON;

export function openJournal({ session, id }: Ticket): (line: Line) => void {
  const descriptor = openSync(join(session.folder, `${id}.${process.pid}-${threadId}${SUFFIX}`), 'a');
  return (line) => void attempt(() => writeSync(descriptor, `${stringify(line)}\n`));
}

/** The parts of the processes and threads that took each ticket. */
export function readJournals({ folder }: Session): Map<string, Part[]> {
  const parts = new Map<string, Part[]>();
  for (const name of readdirSync(folder).filter((entry) => entry.endsWith(SUFFIX))) {
    // A child that is still running may be in the middle of a line.
    const texts = readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1);
    const lines = attempt(() => texts.map((text): Line => JSON.parse(text))) ?? [];
    if (!lines.includes('entered')) continue;
    const entries = lines.filter((line) => line !== 'entered');
    const events = entries.filter((line) => 'kind' in line);
    const runs = entries.flatMap((line) => ('runs' in line ? line.runs : []));
    const id = name.slice(0, name.indexOf('.'));
    parts.set(id, [...(parts.get(id) ?? []), { events, runs }]);
  }
  return parts;
}
