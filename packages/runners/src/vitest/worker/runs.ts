// Turns what V8 counted into the runs of one test file.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt, type ScriptRun } from '@nx-impact/core/model';
import { packageOf, runOf, takePackageScripts, type Observer, type Session } from '../../record';
import { idleBodies, isInstrumented, type InstrumentedFile } from './instrumented';
import { isText, type Counted, type Matched } from './modules';

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** Punctuation, and the line with which Vite 5 exports a declaration. */
const CLOSING =
  /[;,)\]]*(\nObject\.defineProperty\(__vite_ssr_exports__, [^{}\n]*\{[^{}\n]*\{[^{}\n]*\}\}\);\n?)?/y;
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** Node loads a module once for all files of a thread, so each later file may use it unseen. */
export const loadedByNode = new Set<string>();

export interface Setting {
  readonly session: Session;
  readonly observer: Observer;
  /** The files whose counts prove nothing. */
  readonly doubted: ReadonlySet<string | undefined>;
  /** With Istanbul: by the id of each module, what this file added. */
  readonly instrumented: Readonly<Record<string, InstrumentedFile>>;
}

/** It notes the modules that have no run, all of which then count as having run. */
export function runsOf({ counted, uncounted }: Matched, setting: Setting): ScriptRun[] {
  // Nothing shows who has imported a module through Node.
  for (const path of loadedByNode) if (!packageOf(path)) setting.observer.note('expose', path);
  const installed = counted.map(({ module }) => module).filter(({ path }) => path && packageOf(path));
  const whole = new Set([...loadedByNode, ...[...uncounted, ...installed].flatMap(({ path }) => path ?? [])]);
  for (const path of whole) setting.observer.note('load', path);
  return counted.flatMap((entry) => {
    const { path } = entry.module;
    return path && !whole.has(path) ? runOfModule(path, entry, setting) : [];
  });
}

function runOfModule(path: string, { module, script }: Counted, setting: Setting): ScriptRun {
  const { session, observer, doubted, instrumented } = setting;
  const { name, code, offset, map } = module;
  const file = instrumented[name] ?? instrumented[name.replaceAll('\\', '/')];
  // Anything else becomes code by way of a plugin.
  const isScript = SCRIPT.test(path) && !name.includes('?') && !isText(module);
  if (!isScript || doubted.has(path) || (!file && isInstrumented(code))) {
    observer.note('read', path);
    return runOf(session, [], { path, code: '' });
  }
  if (!file?.inputSourceMap) return runOf(session, withClosings(script, module), { path, code, offset, map });
  return { ...runOf(session, [], { path, code, map: file.inputSourceMap }), idle: idleBodies(file) };
}

/** Vite maps what closes a function into its body, which would then seem to have run. */
function withClosings({ functions }: Counted['script'], { code, offset }: Counted['module']) {
  return functions.map((entry) => {
    const [whole] = entry.ranges;
    if (!whole || whole.count > 0) return entry;
    CLOSING.lastIndex = whole.endOffset - offset;
    const endOffset = whole.endOffset + (CLOSING.exec(code)?.[0].length ?? 0);
    return { ...entry, ranges: [{ ...whole, endOffset }] };
  });
}

/** One path in each. Node reads an ES module without the recorder's hooks. */
export function packagesThatRan(): string[] {
  const paths = takePackageScripts().map((url) => attempt(() => fileURLToPath(url)) ?? url);
  const folders = paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []);
  return [...new Set(folders)].map((folder) => resolve(folder, 'package.json'));
}
