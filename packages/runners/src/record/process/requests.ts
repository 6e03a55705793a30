// The static graph follows each import that the workspace spells out. This notes the other requests for a module: those
// of libraries, and those with a computed specifier. The asker may take any export, and a new file may change the answer.
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import { attempt, memoise } from '@nx-impact/core/model';
import { isOwnPath, isRunners } from './callers';
import { withLog, type Log } from './log';
import { absolute, basename, dirname, kindOfPath, sep } from './originals';
import { perThread } from './per-thread';
import { isRequiredForTest, noteAddon } from './watch-addons';
import { wrap } from './wrap';

export interface ModuleRequest {
  readonly specifier: string;
  /** The file that asked. */
  readonly from: string;
  /** Undefined if nothing was found. */
  readonly found: string | undefined;
  /** What the resolver may add to a path. Each starts with a dot. */
  readonly extensions: readonly string[];
  /** The code of `from` as it runs, if that is not the file's text. */
  readonly code?: string | undefined;
}

const NODE_EXTENSIONS = ['.js', '.json', '.node', '.ts'];
const IS_PATH = /^(\.\.?([\\/]|$)|[\\/]|[a-z]:[\\/])/i;
const MODULE_EXTENSION = /\.([cm]?[jt]sx?|json)$/;
const SPELLED =
  /(?:(?<![.\w$])(?:require|import|from)|\.(?:\w*[mM]ock\w*|\w+Actual))\s*\(?\s*(["'`])([^"'`\n]+)\1(?!\s*[+.])/g;

/** A request that stands in a string is none that the graph follows. Istanbul evaluates only `return this`. */
const EVALUATES = /\b(eval|Function)\((?!["']return this)/;

const spelledIn = memoise(
  (code: string) =>
    new Set(EVALUATES.test(code) ? [] : Array.from(code.matchAll(SPELLED), ([, , text]) => text)),
);
const textOf = memoise((path: string) => attempt(() => readFileSync(path, 'utf8')) ?? '');

/** Node looks for modules without `fs`. */
export function watchRequests(): void {
  perThread('requests', () =>
    wrap(Module, '_resolveFilename', (call, args) => {
      let found: string | undefined;
      try {
        return (found = call(...args));
      } finally {
        withLog((log) => noteRequestToNode(log, String(args[0]), args[1], found));
      }
    }),
  );
}

function noteRequestToNode(
  log: Log,
  specifier: string,
  parent: Partial<Module> | undefined,
  found?: string,
): void {
  const { root } = log.session;
  if (found?.endsWith('.node') && isRequiredForTest(log)) noteAddon(log, found);
  const request = { specifier, from: parent?.filename ?? absolute('-'), found, extensions: NODE_EXTENSIONS };
  // After an `import` has failed, Node tries it as a `require` for its message, from a module that has only an id.
  if (parent?.id && !parent.filename && IS_PATH.test(parent.id))
    return noteRequest(log, {
      ...request,
      specifier: specifier.replace(/\?.*/, ''),
      from: parent.id,
      found: undefined,
    });
  if (found === undefined) {
    if (isOwnPath(root, request.from) || !isRunners(log, 'requirer')) noteRequest(log, request);
    // A loader such as tsx passes on what it has made of a specifier, and each of its failed attempts is noted.
  } else if (parent?.filename && isOwnPath(root, found) && !isRunners(log, 'requirer'))
    noteRequest(log, request);
}

export function noteRequest(log: Log, request: ModuleRequest): void {
  const { specifier, from, found, code } = request;
  const { root } = log.session;
  const isFromOwn = isOwnPath(root, from);
  const isFoundOwn = found !== undefined && isOwnPath(root, found);
  if (found !== undefined && !isFromOwn && !isFoundOwn) return;
  const path = IS_PATH.test(specifier) ? absolute(dirname(from), specifier) : undefined;
  const isSpelled = spelledIn(code ?? textOf(from)).has(specifier);

  if (found === undefined) {
    if (path) noteRivals(log, path, request);
    else probe(log, absolute(root, 'node_modules', specifier));
    if (!path && !isSpelled) log.note('seek', nameOfModule(specifier));
    return;
  }
  if (isFromOwn && isSpelled) return;
  if (isFoundOwn) log.note('expose', found);
  if (found === specifier) return;
  if (path && found.startsWith(path.replace(MODULE_EXTENSION, ''))) return noteRivals(log, path, request);
  // An alias may have several places to look in, and only the runner knows them.
  for (const named of isFoundOwn ? [path ?? specifier, found] : [specifier])
    log.note('seek', nameOfModule(named));
}

/** Probes each file that a path may stand for. A mapper or a loader may take `a.js` to mean `a.ts`. */
function noteRivals(log: Log, path: string, { found, extensions }: ModuleRequest): void {
  const stems = [path, path.replace(MODULE_EXTENSION, ''), `${path}${sep}index`];
  const rivals = [path, ...stems.flatMap((stem) => extensions.map((extension) => stem + extension))];
  for (const rival of rivals) if (rival !== found) probe(log, rival);
  const manifest = absolute(path, 'package.json');
  if (kindOfPath(manifest) === 'file') log.note('read', manifest);
  else probe(log, manifest);
}

function probe(log: Log, path: string): void {
  if (!log.has('probe', path)) log.note('probe', path, { found: kindOfPath(path) });
}

/** The last word that a specifier needs to lead to the module. */
function nameOfModule(path: string): string {
  const name = basename(path).replace(MODULE_EXTENSION, '');
  return name === 'index' ? basename(dirname(path)) : name;
}
