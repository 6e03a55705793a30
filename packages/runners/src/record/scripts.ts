// Keeps each compiled script once in a session's folder, without its text.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt, type ScriptRun } from '@nx-impact/core/model';
import { idleRanges } from './idle';
import { writeWhole } from './write-whole';
import { unobserved } from './process/log';
import type { Session } from './session';
import { filesOfSource, plainText } from './sources';

export interface SourceMap {
  readonly sources: readonly (string | null)[];
  readonly sourcesContent?: readonly (string | null | undefined)[] | undefined;
  readonly sourceRoot?: string | undefined;
  readonly mappings: string;
}

export interface Compiled {
  /** The absolute path of the module. */
  readonly path: string;
  /** The text that the map describes. */
  readonly code: string;
  /** The length of the wrapper that stood before the code in the script. */
  readonly offset?: number | undefined;
  /** A function is called only if the session does not have the script yet. */
  readonly map?: SourceMap | (() => SourceMap | undefined) | undefined;
  /** The file that the map's sources are relative to, if that is not the module. */
  readonly mapPath?: string | undefined;
  readonly bundled?: boolean | undefined;
  readonly output?: string | undefined;
}

/** A `Script` with absolute paths. Only the main process knows which of them git ignores. */
export interface StoredScript {
  readonly path: string;
  /** Whether the code is the text of the file at `path`. */
  readonly isText: boolean;
  readonly sources: readonly (string | null)[];
  readonly mappings?: string | undefined;
  /** The sources that no longer have the text which was compiled. */
  readonly stale: readonly string[];
  readonly bundled?: boolean | undefined;
  readonly output?: string | undefined;
}

/** Compilers disagree about whether these end a line. */
const DOUBTFUL_LINE_END = /\r(?!\n)|[\u2028\u2029]/;

/** Nx writes this in front of an app that it builds without bundling. It has no map, and none of the app's code. */
const NX_LAUNCHER = /^const distPath = __dirname;\nconst manifest = .*\nModule\._resolveFilename = /m;

export function runOf(
  session: Session,
  functions: readonly Profiler.FunctionCoverage[],
  compiled: Compiled,
): ScriptRun {
  const code = withoutMark(compiled.code);
  const id = createHash('sha1').update(`${compiled.path}\0`).update(code).digest('hex');
  const file = fileOf(session, id);
  unobserved(() => existsSync(file) || writeWhole(file, JSON.stringify(describe(session, compiled, code))));
  if (DOUBTFUL_LINE_END.test(code)) return { script: id, idle: [] };
  const offset = (compiled.offset ?? 0) + compiled.code.length - code.length;
  return { script: id, idle: idleRanges(functions, code, offset) };
}

export function readScript(session: Session, id: string): StoredScript {
  return JSON.parse(readFileSync(fileOf(session, id), 'utf8'));
}

function fileOf({ folder }: Session, id: string): string {
  return join(folder, `${id}.script`);
}

function describe(
  { root }: Session,
  { path, map: given, mapPath = path, bundled, output }: Compiled,
  code: string,
): StoredScript {
  const script = { path, isText: textOf(path) === code, bundled, output };
  const map = typeof given === 'function' ? attempt(given) : given;
  if (!map && NX_LAUNCHER.test(code)) return { ...script, sources: [], mappings: ';', stale: [] };
  if (!map?.mappings || !Array.isArray(map.sources)) return { ...script, sources: [path], stale: [] };

  const sources = map.sources.map((source, index) => {
    const located = source && locate(source, map.sourceRoot, mapPath, path);
    const content = map.sourcesContent?.[index];
    if (!located || existsSync(located) || source.includes('node_modules')) return located;
    // A bundler such as webpack names its sources from a folder that the map does not tell.
    const hasText = typeof content === 'string' ? (text: string) => text === plainText(content) : undefined;
    const [file, twin] = filesOfSource(root, source, hasText);
    return file && !twin ? join(root, file) : located;
  });
  const stale = sources.filter((source, index): source is string => {
    const content = map.sourcesContent?.[index];
    if (!source || typeof content !== 'string' || /[\\/]node_modules[\\/]/.test(source)) return false;
    return linesOf(textOf(source) ?? content) !== linesOf(withoutMark(content));
  });
  return { ...script, sources, mappings: map.mappings, stale };
}

/** Compilers of one file name it in many ways: by a URL, from the project's root, or by its last segment. */
function locate(source: string, sourceRoot: string | undefined, mapPath: string, module: string): string {
  const named =
    sourceRoot && !/^(file:|\/)/.test(source) ? `${sourceRoot.replace(/\/$/, '')}/${source}` : source;
  const path = attempt(() => fileURLToPath(named)) ?? resolve(dirname(mapPath), named);
  if (existsSync(path)) return path;
  return module.replaceAll('\\', '/').endsWith(`/${source.replace(/^(\.*\/)+/, '')}`) ? module : path;
}

function textOf(path: string): string | undefined {
  return attempt(() => withoutMark(readFileSync(path, 'utf8')));
}

function withoutMark(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

function linesOf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
