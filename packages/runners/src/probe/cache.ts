import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { documentCache } from '@nx-impact/core/cache';
import { BUILD_DIGEST, digestOf, type Snapshot } from '@nx-impact/core/model';
import { digestOfLockfilesAbove, lockReaders } from '@nx-impact/core/select';
import type { FileIndex } from './match';
import { isPassing } from './passing-variables';
import { ANY_VARIABLE, type ProbeAnswer, type ProbeRequest } from './protocol';
import { envFilesOf, taskEnv } from './task-env';

interface Entry {
  readonly request: string;
  readonly answer: ProbeAnswer;
  /** The inputs that git does not list: ignored, installed or outside the workspace. */
  readonly untracked: readonly string[];
  /** A digest of the inputs. The values of variables may be secret, so they are not kept. */
  readonly stamp: string;
  readonly expires: number | undefined;
}

/** Libraries read these on a config's behalf. */
const AMBIENT_VARIABLES = ['CI', 'NODE_ENV', 'NODE_OPTIONS'];
const DOCUMENTS = 8;
const VERSIONS_OF_A_TARGET = 3;
const SPARE_ENTRIES = 500;
/** A failure's cause may be outside what the config read, so it is only remembered for a while. */
const LIFETIME_MS: Partial<Record<ProbeAnswer['outcome']['kind'], number>> = {
  failed: 60_000,
  killed: 60_000,
  timeout: 600_000,
};

/** One answer for each request. Only those whose inputs have changed start a probe. */
export async function cachedAnswers(
  runner: string,
  requests: readonly ProbeRequest[],
  head: Snapshot,
  index: FileIndex,
): Promise<ProbeAnswer[]> {
  const { entries, store } = openEntries(runner, head);
  const stampOf = stamper(head, index);
  const ids = requests.map((request) => digestOf(request));
  const answers = requests.map(
    (request, at) =>
      entries.find(
        (entry) =>
          entry.request === ids[at] &&
          Date.now() < (entry.expires ?? Infinity) &&
          entry.stamp === stampOf(request, entry.answer, entry.untracked),
      )?.answer,
  );
  const missing = [...requests.keys()].filter((at) => !answers[at]);
  if (missing.length === 0) return answers as ProbeAnswer[];

  const { probeAll } = await import('./pool');
  const { observeDisturbance } = await import('@nx-impact/core/cache');
  const asked = missing.map((at) => requests[at]!);
  const { answer: probed, disturbance } = await observeDisturbance(head, () =>
    probeAll(runner, asked, head.root),
  );
  // The first stamper remembers the disk as it was before the probes.
  const stampNow = stamper(head, index);
  const added = missing.flatMap((at, position): Entry[] => {
    const request = requests[at]!;
    const answer = (answers[at] = probed[position]!);
    // No file shows whether a process or a server would give the same answer again.
    if (answer.contact) return [];
    // Of the many files that could apply and do not exist, only those that the config looked for are checked on disk.
    const untracked = inputsOf(answer).filter(
      (file) =>
        !head.files.has(file) && (answer.reads.files.includes(file) || existsSync(resolve(head.root, file))),
    );
    const lifetime = LIFETIME_MS[answer.outcome.kind];
    const stamp = stampNow(request, answer, untracked);
    // This comes after the stamp, which reads the disk too.
    const read = [...inputsOf(answer), ...answer.reads.listedFolders, ...envFilesOf(request)];
    if (disturbance.touches([...read, ...lockReaders.keys()])) return [];
    return [{ request: ids[at]!, answer, untracked, stamp, expires: lifetime && Date.now() + lifetime }];
  });
  store(newest([...added, ...entries], requests.length + SPARE_ENTRIES));
  return answers as ProbeAnswer[];
}

export function forgetFailures(runner: string, head: Snapshot): void {
  const { entries, store } = openEntries(runner, head);
  if (entries.some(({ expires }) => expires)) store(entries.filter(({ expires }) => !expires));
}

function openEntries(runner: string, head: Snapshot) {
  const cache = documentCache<Entry[]>(head.root, runner, DOCUMENTS);
  const key = digestOf([
    BUILD_DIGEST,
    process.platform,
    process.versions.node,
    ...Array.from(lockReaders.keys(), (file) => head.files.get(file)?.blob),
    digestOfLockfilesAbove(head.root),
  ]);
  const entries = cache.read(key) ?? [];
  return { entries, store: (next: Entry[]) => cache.write(key, next) };
}

function stamper(head: Snapshot, index: FileIndex) {
  const contents = new Map<string, string>();
  const contentOf = (file: string) => {
    if (!contents.has(file)) contents.set(file, stateOf(resolve(head.root, file)));
    return contents.get(file);
  };
  const namesIn = (folder: string) => {
    const start = folder === '.' ? 0 : folder.length + 1;
    return [...new Set(index.under(folder).map((path) => path.slice(start).split('/', 1)[0]))];
  };
  return (request: ProbeRequest, answer: ProbeAnswer, untracked: readonly string[]) => {
    const { listedFolders, variables } = answer.reads;
    const own = variables.filter((name) => !AMBIENT_VARIABLES.includes(name));
    const env = own.length > 0 ? taskEnv(request, head.root) : {};
    const listed = own.includes(ANY_VARIABLE) ? Object.keys(env).filter((name) => !isPassing(name)) : [];
    return digestOf([
      ...listed.sort(),
      ...inputsOf(answer).map((file) => head.files.get(file)?.blob),
      ...untracked.map(contentOf),
      ...listedFolders.map(namesIn),
      ...AMBIENT_VARIABLES.map((name) => JSON.stringify(process.env[name])),
      ...own.map((name) => JSON.stringify(env[name])),
    ]);
  };
}

function inputsOf({ reads, outcome }: ProbeAnswer): string[] {
  const suites = outcome.kind === 'settings' ? outcome.settings.suites : [];
  return [...reads.files, ...reads.consulted, ...suites.flatMap(({ configFiles }) => configFiles)];
}

function newest(entries: readonly Entry[], limit: number): Entry[] {
  const counts = new Map<string, number>();
  const kept = entries.filter(
    ({ request }) =>
      counts.set(request, (counts.get(request) ?? 0) + 1).get(request)! <= VERSIONS_OF_A_TARGET,
  );
  return kept.slice(0, limit);
}

function stateOf(path: string): string {
  if (!existsSync(path)) return 'absent';
  return statSync(path).isFile() ? digestOf(readFileSync(path, 'latin1')) : 'folder';
}
