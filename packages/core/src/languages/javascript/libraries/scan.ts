import { type Abilities, combine, HARMLESS } from './abilities';

// Installed code is far too large to parse for each question, so it is searched as text. The patterns err towards
// finding too much: a string that only looks like an import costs precision, and never a test.

/** What one file of a library does by itself, and what it loads. */
export interface Scan {
  readonly abilities: Abilities;
  readonly requests: readonly { readonly specifier: string; readonly style: 'import' | 'require' }[];
  /** The folders from which it loads files by a computed name, relative to its own. */
  readonly folders: readonly string[];
}

const STATIC_IMPORT = /\b(?:from|import)\s*(["'])([^"'\s]+)\1/g;
/** Bundlers rename `require`, and put comments before its argument. */
const LOADING_CALL =
  /(?<![\w$#"'`])((?<!this\.)import|_{0,2}require(?:\$?\d+)?(?:\.resolve)?|getBuiltinModule)\s*\(\s*(?:\/\*[^]*?\*\/\s*)*(?:(["'`])([^"'`$\n]*)(\2\s*[,)])?|(?=[^\d\s).])(?!\$\{|[\w$, ]*\)\s*\{))/g;
/** Code hides these from bundlers, as in `load.call(module, 'fs')`. */
const HIDDEN_BUILTIN = /[(,]\s*["'`]((?:node:)?(?:fs|fs\/promises|child_process|worker_threads))["'`]\s*\)/g;
const OWN_LOADER =
  /\bcreateRequire\b|__non_webpack_require__|[=:?(,]\s*require\s*[;,:)](?!\s*exports\b)|\beval\)?\(\s*["']require|\bimport\.meta\.resolve\b/g;
const NATIVE_ACCESS =
  /\bprocess\.(?:dlopen|loadEnvFile)\b|\.binding\(.(?:fs|spawn_sync|process_wrap)|\bimport\.meta\.glob\b/g;
/** What a path into the workspace can be made from. */
const STARTING_POINT =
  /\bcwd\b|\b__dirname\b|\bmodule\.parent\b|\brequire\.main\b|\.filename\b|\bprocess\.env\b(?!\.NODE_ENV)|["'](?:node:)?path["']|["']pathe["']/g;
const CONNECTION = /\bfetch\b|\b(?:XMLHttpRequest|WebSocket|EventSource)\b/g;
/** A way that goes up only to enter a `node_modules` again is a search for a package. */
const WAY_UP =
  /(?:__dirname|import\.meta\.\w+|URL\()[^\n;]{0,20}?["'`}]\/?\.\.(?:(?:\/|["'`]\s*,\s*["'`])\.\.)+(?![./]*node_modules\b)/g;
/** A key that is not written out, or a list of the keys that an object has. */
const COMPUTED_KEY =
  /(?:[\w$)\]]|\?\.)\[(?!\d+\])|[{,]\s*\[[^\]]+\]\s*:|\bReflect\b|\bgetOwnProperty|\b(?:eval|with|Function)\s*\(/g;
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const COMMENT_LINE = /^\s*(?:\/\/|\*(?!\/)|\/\*(?!.*\*\/))/;
/** A longer line is minified code, whatever it starts with. */
const MAX_COMMENT_LINE = 400;

/** `depth` is how many steps up it takes to leave `node_modules` from the file's folder. */
export function scan(text: string, owner: string, depth: number): Scan {
  const requests: Scan['requests'][number][] = [];
  const folders: string[] = [];
  let loadsByName = occursIn(text, OWN_LOADER);
  for (const [, , specifier = ''] of matchesIn(text, STATIC_IMPORT))
    requests.push({ specifier, style: 'import' });
  for (const [, specifier = ''] of matchesIn(text, HIDDEN_BUILTIN))
    requests.push({ specifier, style: 'require' });
  for (const [, callee, , start = '', end] of matchesIn(text, LOADING_CALL)) {
    if (end) requests.push({ specifier: start, style: callee === 'import' ? 'import' : 'require' });
    else if (start.startsWith('./')) folders.push(start.slice(0, start.lastIndexOf('/')));
    else loadsByName = true;
  }

  const stepsUp = [...matchesIn(text, WAY_UP)].map(([path]) => path.split('..').length - 1);
  const climbs = stepsUp.some((steps) => steps >= depth);
  const names = occursIn(text, COMPUTED_KEY) ? ['*'] : (text.match(WORD) ?? []);
  const own: Abilities = { ...HARMLESS, climbs, connects: occursIn(text, CONNECTION), names };
  if (occursIn(text, NATIVE_ACCESS)) {
    const evidence = `${owner} reaches the disk directly`;
    return { abilities: combine(own, { ...HARMLESS, files: 'seeks', evidence }), requests, folders };
  }
  if (!loadsByName) return { abilities: own, requests, folders };
  const files = climbs || occursIn(text, STARTING_POINT) ? 'seeks' : 'given';
  const evidence = `${owner} loads modules by a computed name`;
  return { abilities: combine(own, { ...HARMLESS, files, evidence }), requests, folders };
}

function occursIn(text: string, pattern: RegExp): boolean {
  return !matchesIn(text, pattern).next().done;
}

/** Leaves out the lines of comments, whose examples import all kinds of things. */
function* matchesIn(text: string, pattern: RegExp): Generator<RegExpExecArray> {
  for (const match of text.matchAll(pattern)) {
    const before = text.slice(Math.max(0, match.index - MAX_COMMENT_LINE), match.index);
    const lineStart = before.lastIndexOf('\n') + 1;
    const isWholeLine = lineStart > 0 || match.index <= MAX_COMMENT_LINE;
    const line = before.slice(lineStart);
    if (!isWholeLine || !COMMENT_LINE.test(line) || line.includes('*/')) yield match;
  }
}
