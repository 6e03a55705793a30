// Ties a script that the browser got to the files of the workspace.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { encodedMappings, type TraceMap } from '@jridgewell/trace-mapping';
import { MODULE_FILE } from '../../record/process/watch-files';
import { unobserved } from '../../record/process/log';
import type { Compiled } from '../../record/scripts';
import { filesOfSource, namesakes, plainText, textOfFile } from '../../record/sources';
import { differsOnlyInImports } from './rewritten-imports';

export interface AppScript {
  /** Undefined if it holds no code of the workspace that is known. */
  readonly compiled?: Compiled | undefined;
  /** The absolute paths of files of which any code may be in it. */
  readonly wholly?: readonly string[];
  /** The absolute paths of its sources that may have code for the moment at which a page is left. */
  readonly farewells?: readonly string[];
  /** Why it may hold other code of the workspace. A phrase whose subject is the test. */
  readonly gap?: string | undefined;
}

export interface Served {
  readonly url: string;
  readonly code: string;
  readonly map: TraceMap | undefined;
  /** Whether it stands in a page's HTML. */
  readonly isInline: boolean;
}

/** What dev servers add to a page, and what they make of packages and of files that are not code. */
const TOOLING =
  /\/node_modules\/|^\/@(?!fs\/)|^\/__\w|\/deps\/[^/]+$|\.(css|s[ac]ss|less|styl|json|html|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|txt|md|wasm)$/;
const COMMENT_OR_IMPORT = /^[ \t]*\/\/.*$|\bimport\b[^;"'()]{0,9999}["'][^"']*["']|\bexport\s*[{*][^;()]*/gm;
const CODE_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;
const BUILD_FOLDER = /(^|\/)(dist|build|lib|out|esm|cjs)\//;
const FAREWELL = /(["'`:]|\bon)(pagehide|(before)?unload|visibilitychange)\b/;
/** A page may hold a few lines that set a theme or pass data. An app has more functions than this. */
const MOST_INLINE_FUNCTIONS = 20;

export function identify(root: string, served: Served): AppScript {
  const { url, code, map } = served;
  const { pathname } = new URL(url);
  if (!map?.sources.length) return identifyUnmapped(root, served, pathname);

  const found = map.resolvedSources.map((name, index) => {
    const given = map.sourcesContent?.[index];
    const content = typeof given === 'string' ? plainText(given) : undefined;
    // Vite maps a module that needs no compiling to its text with the imports rewritten.
    const isOwnText =
      content !== undefined && map.sources.length === 1 && plainText(code).startsWith(content);
    const hasText = (text: string) => text === content || (isOwnText && differsOnlyInImports(content, text));
    const files = filesOfSource(root, name, content === undefined ? undefined : hasText);
    return { files, content, gap: files.length === 0 ? doubtAbout(root, name) : undefined };
  });
  const absolute = (file: string) => join(root, file);
  const gap = found.find((source) => source.gap)?.gap;
  const [first] = found.flatMap(({ files }) => files);
  if (!first) return { gap };

  const sources = found.map(({ files: [file, twin] }) => (file && !twin ? absolute(file) : null));
  const isServedAlone = found.length === 1 && posix.basename(pathname) === encodeURI(posix.basename(first));
  const saysFarewell = (file: string) => FAREWELL.test(textOfFile(root, file) ?? '');
  return {
    compiled: {
      path: isServedAlone ? absolute(first) : url,
      code,
      map: { sources, mappings: encodedMappings(map) },
      bundled: !isServedAlone,
    },
    wholly: found.flatMap(({ files }) => (files.length > 1 ? files.map(absolute) : [])),
    farewells: found.flatMap(({ files }) => files.filter(saysFarewell).map(absolute)),
    gap,
  };
}

function identifyUnmapped(root: string, { url, code, isInline }: Served, pathname: string): AppScript {
  const text = plainText(code);
  const files = isInline ? [] : filesOfSource(root, url, (other) => other === text);
  const paths = files.map((file) => join(root, file));
  const [path, twin] = paths;
  const farewells = FAREWELL.test(code) ? paths : [];
  if (path) return twin ? { wholly: paths, farewells } : { compiled: { path, code }, farewells };

  const functions = code.match(/=>|\bfunction\b/g)?.length ?? 0;
  const isHarmless = isInline
    ? functions <= MOST_INLINE_FUNCTIONS
    : TOOLING.test(pathname) || isWrapper(root, url) || !/[^\s;]/.test(code.replace(COMMENT_OR_IMPORT, ''));
  const name = isInline ? 'a script in a page' : posix.basename(pathname) || 'a script';
  return isHarmless ? {} : { gap: `runs ${name}, which has no source map` };
}

/**
 * Whether a dev server has made this script of a file that is not code, as of `schema.sql?raw`, or to give the address
 * of a module. Such a file is among the inputs that cannot be placed, and such a module is recorded where it runs.
 */
function isWrapper(root: string, url: string): boolean {
  const [namesake] = namesakes(root, url).filter(({ isWhole }) => isWhole);
  if (!namesake) return false;
  const { searchParams } = new URL(url);
  const queries = CODE_FILE.test(namesake.file) ? ['worker', 'url'] : ['import', 'raw', 'url', 'inline'];
  return queries.some((name) => searchParams.has(name)) && !searchParams.has('worker_file');
}

/** A source that is no file of the workspace is a package's or the bundler's own, unless its name says otherwise. */
function doubtAbout(root: string, name: string): string | undefined {
  if (name.includes('node_modules/') || !MODULE_FILE.test(name)) return undefined;
  const [namesake] = namesakes(root, name).filter(({ isWhole, shared }) => isWhole && shared > 1);
  if (namesake) return `runs code built from another text of ${namesake.file}`;
  const path = name.replace(/^[\w-]+:\/\/[^/]*\/(@fs\/)?/, '');
  const isOnDisk = unobserved(() => [join(root, path), `/${path}`].some(existsSync));
  return isOnDisk && BUILD_FOLDER.test(path)
    ? `runs a built ${posix.basename(path)}, which has no source map`
    : undefined;
}
