import { extname } from 'node:path';
import { parserVersion } from '../languages/parser-version';
import { bundlePath } from '../model/installation';
import type { FactsTable, Unparsed } from '../model/language';
import type { Snapshot } from '../model/snapshot';
import { isToBlame, refusalOf } from './limits';
import { createLine, type Line } from './pack';
import { Pool } from './pool';
import { startProgress } from './progress';
import type { Answer } from './protocol';
import { factsOf, FactsStore, type Entry } from './store';

/** Bounds the text in memory, and what an interrupted command has to parse again. */
const filesPerRound = 2000;

const stores = new Map<string, FactsStore>();
const accidents = new Set<string>();
const pruned = new WeakSet<Snapshot>();
let pool: Pool | undefined;
const workers = () => (pool ??= new Pool(bundlePath('facts-worker')));
let previous: Promise<unknown> = Promise.resolve();

/** Starts a worker and loads the parser for an extension, to overlap with git. It never keeps a process alive. */
export function warmUp(extension: string): void {
  workers().warmUp(extension);
}

/**
 * The facts of those `paths` that the snapshot has. Only content that was never seen is parsed.
 * Equal content gives the same object, in any snapshot of the workspace, so do not modify it.
 */
export function loadFacts<Facts>(snapshot: Snapshot, paths: readonly string[]): Promise<FactsTable<Facts>> {
  // One at a time, so that two revisions loaded together do not both parse what they share.
  const loading = previous.then(() => loadEntries(snapshot, paths));
  previous = loading.catch(() => {});
  return loading.then((entries) => (path) => {
    const entry = entries.get(path);
    const facts = entry && (factsOf(entry) as Facts | Unparsed);
    if ((facts as Unparsed | undefined)?.accidental) accidents.add(path);
    return facts;
  });
}

/** The files whose facts this process has asked for in vain, though another machine might have parsed them. */
export function parserAccidents(): string[] {
  return [...accidents].sort();
}

/** Whether the facts that were loaded for a file are known to be those of its blob. */
export function isStored({ root, files }: Snapshot, path: string): boolean {
  return stores.get(root)?.get(files.get(path)?.blob + extname(path)) !== undefined;
}

async function loadEntries(snapshot: Snapshot, paths: readonly string[]) {
  const store = stores.get(snapshot.root) ?? new FactsStore(snapshot.root, parserVersion());
  stores.set(snapshot.root, store);
  store.refresh();
  const entries = new Map<string, Entry>();
  /** By key, the paths that have it. */
  const missing = new Map<string, string[]>();
  for (const path of paths) {
    const file = snapshot.files.get(path);
    if (!file) continue;
    const key = file.blob + extname(path);
    const isLink = file.mode === 'symlink' || file.mode === 'submodule';
    const entry = isLink ? { line: refusal(key, `it is a ${file.mode}`) } : store.get(key);
    if (entry) entries.set(path, entry);
    else if (missing.has(key)) missing.get(key)?.push(path);
    else missing.set(key, [path]);
  }
  if (missing.size === 0) return entries;

  const progress = startProgress(missing.size);
  const files = [...missing].map(([key, [path]]) => ({ key, path: path! }));
  try {
    for (let start = 0; start < files.length; start += filesPerRound) {
      for (const entry of await parse(
        snapshot,
        store,
        files.slice(start, start + filesPerRound),
        progress.advance,
      )) {
        for (const path of missing.get(entry.line.key)!) entries.set(path, entry);
      }
    }
  } finally {
    progress.finish();
  }
  // Callers load in many rounds, and pruning looks at every file.
  if (!pruned.has(snapshot)) {
    store.prune(() => new Set(Array.from(snapshot.files, ([path, { blob }]) => blob + extname(path))));
    pruned.add(snapshot);
  }
  store.tidy();
  return entries;
}

async function parse(
  snapshot: Snapshot,
  store: FactsStore,
  files: readonly { key: string; path: string }[],
  onAnswers: (count: number) => void,
): Promise<Entry[]> {
  const texts = snapshot.readAll(files.map(({ path }) => path));
  const sources = files.map(({ key, path }) => {
    const text = texts.get(path)!;
    return {
      key,
      text,
      extension: extname(path),
      // A file that was saved after the snapshot was taken must not have its facts filed under the old id.
      authentic: !snapshot.outdated?.has(path),
      refused: refusalOf(text),
    };
  });
  const fitting = sources.filter(({ refused }) => !refused);
  const answers = await workers().run(fitting, onAnswers);
  const lasting: Line[] = [];
  let next = 0;
  const entries = sources.map(({ key, text, authentic, refused }) => {
    const answer: Answer = refused ? { failure: refused } : answers[next++]!;
    const line = 'json' in answer ? createLine(key, answer.json) : refusal(key, answer.failure, !refused);
    if (!authentic) return { line };
    // Any other failure may be the machine's fault, so the next command tries again.
    if ('failure' in answer && !refused && !(answer.fatal && isToBlame(text))) return store.remember(line);
    lasting.push(line);
    return store.remember(line);
  });
  store.save(lasting);
  return entries;
}

function refusal(key: string, unparsed: string, accidental = false) {
  return createLine(key, JSON.stringify({ unparsed, ...(accidental && { accidental }) } satisfies Unparsed));
}
