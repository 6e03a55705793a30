import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import type { InstalledPackage } from './installed';
import { quotedNames } from './mentioned-names';

/** The packages that a package's code asks for, whatever its manifest declares. */
export interface LoadedNames {
  readonly names: readonly string[];
  /** The fixed starts of names that it puts together, such as `eslint-plugin-`. An empty one fits every package. */
  readonly prefixes: readonly string[];
  /** Set if it loads a name that it is given: the strings in its own code, which may be that name. */
  readonly strings?: readonly string[];
}

interface Found {
  readonly names: Set<string>;
  readonly prefixes: Set<string>;
  /** The folder names in its relative specifiers. */
  readonly folders: Set<string>;
  takesNames: boolean;
}

const SCRIPT = /\.[cm]?js$/;
/** What a package ships for its own tests and for other tools. These are read only if the rest leads to them. */
const SIDE_FOLDER =
  /^(tests?|__tests__|spec|examples?|docs?|benchmarks?|bin|scripts|schematics|migrations|node_modules)$/;
const PACKAGE_NAME = /^(@[\w.~-]+\/|\.)?\w[\w.~-]*(?=\/|$)/;
const NAME_START = /^(@[\w.~-]*\/?)?(\w[\w.~-]*)?$/;
/** `const load = require` and `const load = createRequire(…)`. */
const ALIAS = /([\w$]+) ?= ?(?:require[;,\n]|(?:\(0, ?)?[\w$.]*createRequire\b|eval\(['"]require['"]\))/g;
/** `require` is handed to a helper, which calls it with names that only the helper knows. */
const HANDED_OVER = /(?:\)|[lL]azy\w*)\(require\)/;
const COMMENT_LINE = /^[ \t]*(?:\/\/|\* |\/\*\*?(?!.*\*\/)).*/gm;
/** No argument, a bundle's own module number, a template that prints code, or a bundle's fallback for its fixed externals. */
const NO_REQUEST = /^(?:\)|\.\.\.\)|\d|\$\{|\w+\); ?throw new Error\("Cannot find module)/;
/** An argument that makes a path, and so names a file and not a package. */
const PATH_ARGUMENT =
  /^(?:__dirname|`\$\{__dirname|new URL|(?:\(0, ?)?(?:[\w$.]*path[\w$.]*\.)?(?:join|resolve)\)?\(__dirname)/i;

/**
 * Reads the text of every script in a package. It does not parse them, as a large package would take many seconds.
 * What only looks like a request, such as one in a string, can only widen the selection.
 */
export function scanLoadedNames({ folder, manifest }: InstalledPackage): LoadedNames {
  const entryPaths = JSON.stringify([manifest.main, manifest.exports]).match(/[^"]+(?=")/g) ?? [];
  const entryFolders = entryPaths.filter((path) => !path.includes('*')).flatMap((path) => path.split('/'));
  const found: Found = {
    names: new Set(),
    prefixes: new Set(),
    folders: new Set(entryFolders),
    takesNames: false,
  };
  const scripts: string[] = [];
  const setAside = new Map<string, string>();

  function scanFolder(path: string): void {
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      const inner = join(path, entry.name);
      if (entry.isDirectory() && SIDE_FOLDER.test(entry.name)) setAside.set(inner, entry.name);
      else if (entry.isDirectory()) scanFolder(inner);
      else if (entry.isFile() && SCRIPT.test(entry.name)) {
        scripts.push(inner);
        scanText(codeOf(inner), found);
      }
    }
  }

  scanFolder(folder);
  // The packages nested in this one are found by their names.
  setAside.delete(join(folder, 'node_modules'));
  for (;;) {
    const [needed] = [...setAside].find(([, name]) => found.folders.has(name)) ?? [];
    if (needed === undefined) break;
    setAside.delete(needed);
    scanFolder(needed);
  }
  const loaded = { names: [...found.names], prefixes: [...found.prefixes] };
  if (!found.takesNames) return loaded;
  const texts = scripts.map(codeOf);
  // One that lists what is installed needs nobody to give it a name.
  if (texts.some(listsPackages)) return { ...loaded, prefixes: [''] };
  return { ...loaded, strings: [...new Set(texts.flatMap(quotedNames))] };
}

function codeOf(file: string): string {
  return readFileSync(file, 'latin1').replace(COMMENT_LINE, '');
}

/** It reads a manifest's dependencies, or lists a `node_modules` folder. */
function listsPackages(code: string): boolean {
  const readsManifest =
    code.includes('package.json') && /\.(devD|d)ependencies\b|['"]devDependencies['"](?!:)/.test(code);
  return readsManifest || /readdir.{0,200}node_modules|node_modules['"`/].{0,200}readdir/s.test(code);
}

function scanText(text: string, found: Found): void {
  if (HANDED_OVER.test(text)) found.takesNames = true;
  for (const [, specifier = ''] of text.matchAll(/\b(?:from|import) ?['"]([^'"\n]+)['"]/g)) {
    addSpecifier(specifier, found);
  }
  for (const call of text.matchAll(callsIn(text))) {
    const start = call.index + call[0].length;
    addArgument(text.slice(start, start + 200), found);
  }
}

/** Matches each call that loads a module or finds one, up to its first argument. */
function callsIn(text: string): RegExp {
  const aliases =
    text.includes('createRequire') || /= ?(require[;,\n]|eval)/.test(text) ? text.matchAll(ALIAS) : [];
  const callees = [
    '(?:module\\.|main\\.)?(?:__|__non_webpack_)?require(?:__|\\$?\\d+)?',
    'import(?:\\.meta)?',
    'createRequire\\)?\\([^()]*\\)',
    ...Array.from(aliases, ([, alias = '']) => alias.replaceAll('$', '\\$')),
  ];
  const notAMember = '(?<![\\w$`]|[^.]\\.|function )';
  return new RegExp(`${notAMember}(?:${callees.join('|')})(?:\\.resolve)?\\(\\s*(?:/\\*.*?\\*/\\s*)*`, 'g');
}

function addArgument(code: string, found: Found): void {
  const [, literal] = /^['"`]([^'"`$]*)['"`]\s*[,)]/.exec(code) ?? [];
  if (literal !== undefined) return addSpecifier(literal, found);
  const declaresMethod = /^[\w$, ]*\) ?\{/.test(code);
  if (NO_REQUEST.test(code) || declaresMethod || PATH_ARGUMENT.test(code)) return;
  const [, start = ''] = /^['"`]([^'"`$]*)/.exec(code) ?? [];
  if (start === '') found.takesNames = true;
  else if (NAME_START.test(start)) found.prefixes.add(start);
  else addSpecifier(start, found);
}

function addSpecifier(specifier: string, found: Found): void {
  if (/^\.\.?(\/|$)/.test(specifier)) {
    for (const segment of specifier.split('/')) found.folders.add(segment);
    return;
  }
  const name = PACKAGE_NAME.exec(specifier)?.[0];
  if (name !== undefined && !isBuiltin(specifier)) found.names.add(name);
}
