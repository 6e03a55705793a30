// Everything in this folder runs in a harness: the process of a test runner that `verify` started.
import fs from 'node:fs';
import type { Report } from '../../verifier';
import { SETTINGS_VARIABLE, type Settings } from '../job';

const DESCRIPTOR = 3;
// They are kept from before the guard or a test's mocks replace them.
const { readSync, writeSync } = fs;
const { parse, stringify } = JSON;
const kill = process.kill.bind(process);
const { pid } = process;

export const settings: Settings = parse(process.env[SETTINGS_VARIABLE] ?? '{}');

let unread = Buffer.alloc(0);

/** Blocks the thread, so that no timer of the user's code fires while the other revision's files are in place. */
export function receive<Request>(): Request {
  const chunks = [unread];
  while (!chunks.at(-1)?.includes('\n')) {
    const chunk = Buffer.alloc(2 ** 16);
    const length = readSync(DESCRIPTOR, chunk);
    // The parent has gone. A thread cannot end its process in any other way.
    if (length === 0) kill(pid, 'SIGKILL');
    chunks.push(chunk.subarray(0, length));
  }
  const all = Buffer.concat(chunks);
  const end = all.indexOf('\n');
  unread = all.subarray(end + 1);
  return parse(all.toString('utf8', 0, end));
}

/** The report has left the process when this returns, so a later crash cannot lose it. */
export function report(message: Report): void {
  const bytes = Buffer.from(`${stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length;) sent += writeSync(DESCRIPTOR, bytes, sent);
}
