import { JOINS_TEXT, READS_BY_KEY } from '../facts/model';
import type { Edge, Vertex } from './graph';
import { RUNS_FILES } from './subject';

/** Methods that the language, the platform or any library calls without being told to. */
const PROTOCOL = [
  ...[
    'toJSON',
    'toString',
    'toLocaleString',
    'valueOf',
    'then',
    'catch',
    'finally',
    'next',
    'return',
    'throw',
  ],
  ...['handleEvent', 'inspect', 'error', 'complete', 'unsubscribe', 'length', 'size', 'name', 'message'],
  ...['asymmetricMatch', 'toAsymmetricMatcher', 'equals'],
];
/** Code that mentions one of these may have a key that is written nowhere. */
const MAKES_KEYS = new Set([
  ...[
    'toLowerCase',
    'toUpperCase',
    'toLocaleLowerCase',
    'toLocaleUpperCase',
    'replace',
    'replaceAll',
    'slice',
  ],
  ...['substring', 'substr', 'split', 'join', 'concat', 'trim', 'trimStart', 'trimEnd', 'normalize', 'match'],
  ...['matchAll', 'exec', 'fromCharCode', 'fromCodePoint', 'toString', 'decode', 'parse', 'json', 'text'],
  ...['env', 'argv', 'searchParams', 'readFile', 'readFileSync', 'readdir', 'readdirSync', JOINS_TEXT],
]);
/** Mentioned by whatever uses a package that is not installed. */
const LIBRARY = '';
const NONE: readonly never[] = [];

export interface Walk {
  readonly reached: Iterable<Vertex>;
  /** The way to the first goal that was reached. */
  readonly route: Edge[] | undefined;
}

/**
 * Walks forwards from a root until it meets a goal. It enters a method only once the code that it has reached mentions
 * the method's name. `isWritten` says whether any tested code mentions a name.
 */
export function walkForward(
  root: Vertex,
  isGoal: (vertex: Vertex) => boolean,
  isWritten: (name: string) => boolean,
): Walk {
  const reached = new Map<Vertex, Edge | undefined>([[root, undefined]]);
  const mentioned = new Set(PROTOCOL);
  const patterns: string[] = [];
  const listable: string[] = [];
  let listing = false;
  let makesKeys = false;
  const waiting = new Map<string, Edge[]>();
  /** The library that was the first to mention a name. */
  const callers = new Map<string, string>();
  /** A library has hundreds of names, and many users. */
  const heard = new Set<readonly string[]>();
  const credited = (edge: Edge): Edge => {
    const { needs, note } = edge.link;
    const caller = needs && !note ? callers.get(mentioned.has(needs) ? needs : '*') : undefined;
    return caller
      ? { ...edge, link: { ...edge.link, note: `has the member ${needs}, which ${caller} may call by name` } }
      : edge;
  };
  const follow = (edge: Edge): void => {
    if (!reached.has(edge.to)) reached.set(edge.to, edge);
  };
  const waitFor = (name: string, edge: Edge): void => {
    const edges = waiting.get(name) ?? [];
    edges.push(edge);
    waiting.set(name, edges);
  };
  const release = (name: string): void => {
    waiting.get(name)?.forEach(follow);
    waiting.delete(name);
  };
  const mention = (name: string): void => {
    if (!makesKeys && MAKES_KEYS.has(name)) {
      makesKeys = true;
      if (mentioned.has(READS_BY_KEY)) mention('*');
    }
    if (mentioned.has(name)) return;
    if (name === READS_BY_KEY && makesKeys) mention('*');
    mentioned.add(name);
    if (lists(name)) listing = true;
    if (listing && listable.length > 0) listable.splice(0).forEach(mention);
    if (name.startsWith('#') || !name.includes('*')) return release(name);
    patterns.push(name);
    for (const each of waiting.keys()) if (fits(name, each)) release(each);
  };

  for (const [from] of reached) {
    if (isGoal(from)) {
      const route: Edge[] = [];
      for (let edge = reached.get(from); edge; edge = reached.get(edge.from)) route.push(edge);
      return { reached: reached.keys(), route: route.reverse().map(credited) };
    }
    const { links, names = NONE, libraries = NONE, usesLibrary } = from.description;
    for (const name of names) if (!mentioned.has(name)) mention(scoped(name, from));
    for (const name of from.description.listable ?? NONE) {
      if (listing) mention(name);
      else listable.push(name);
    }
    for (const library of libraries) {
      if (heard.has(library.names)) continue;
      heard.add(library.names);
      for (const name of library.names.filter((each) => !mentioned.has(each))) {
        callers.set(name, library.specifier);
        mention(name);
      }
    }
    if (usesLibrary) mention(LIBRARY);
    links.forEach((link, index) => {
      const to = from.targets[index];
      if (!to || reached.has(to)) return;
      const needs = link.needs === undefined ? undefined : scoped(link.needs, from);
      if (needs === undefined || patterns.some((pattern) => fits(pattern, needs)))
        return follow({ from, link, to });
      // A method that no code of the workspace names is there for a library to call.
      for (const name of isWritten(needs) || needs.startsWith('#') ? [needs] : [needs, LIBRARY]) {
        if (mentioned.has(name)) follow({ from, link, to });
        else waitFor(name, { from, link, to });
      }
    });
  }
  return { reached: reached.keys(), route: undefined };
}

/** A private name means nothing outside the file that declares it. */
function scoped(name: string, { subject }: Vertex): string {
  return name.startsWith('#') ? `${name} ${subject.file}` : name;
}

/** `Object.keys`, `values` and `entries` give own properties without naming them. */
function lists(name: string): boolean {
  return name === 'keys' || name === 'values' || name === 'entries';
}

function fits(pattern: string, name: string): boolean {
  if (name.startsWith('#') || name === RUNS_FILES) return false;
  return (
    name.startsWith(pattern.slice(0, pattern.indexOf('*'))) &&
    name.endsWith(pattern.slice(pattern.lastIndexOf('*') + 1))
  );
}
