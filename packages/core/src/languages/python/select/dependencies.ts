import {
  type Key,
  keyOf,
  type Part,
  type ReadScope,
  REFLECTION,
  widest,
} from '../../tree-sitter/select/program';
import { modulePathOf, type SourceRoots } from '../source-roots';
import { readsGivenPath } from '../standard-library';
import { ANY_MODULE, BUILT_TARGET, type Code } from './code';
import { actsOnImport, isPlain, reachOf, type Use } from './externals';
import type { Names, Target } from './names';

export type Dependencies = Required<
  Pick<Part, 'uses' | 'guarded' | 'mentions' | 'reach' | 'reads' | 'strings'>
>;

/** Mentioned by code that makes or gets an object for a path that may be in the workspace. */
const PATH_OBJECTS = '<path objects>';

const reflects = /^(builtins\.(getattr|hasattr|dir)|operator\.(attrgetter|methodcaller))$|\.get_type_hints$/;
const seesOwnModule = /^builtins\.(globals|locals|vars|eval)$/;
const reflectiveNames = /^__(dict|getattribute|annotations)__$/;
const frameNames = /^(f_globals|f_locals|__globals__|getmodule)$/;
const readingNames = /^(open|read_text|read_bytes|r?glob|iterdir|__file__|__path__|rootpath|rootdir|fspath)$/;
const pathModules = /^(pathlib|importlib[._]resources)\b/;
const pathNames = /^(rootpath|rootdir|inipath|startpath|invocation_params|fspath)$/;

/** The keys to depend on for using a target's value. */
export function keysOf(target: Target): Key[] {
  if (target.kind === 'unit') return [keyOf('unit', target.file, target.unit.name)];
  return target.kind === 'module' ? [keyOf(target.isWhole ? 'module' : 'load', target.path)] : [];
}

/** Whether a target is what a name means, and not a module on the way there or the last resort of a built-in name. */
function isAnswer(target: Target): boolean {
  if (target.kind === 'external') return !target.name.startsWith('builtins.');
  return target.kind === 'unit' || (target.kind === 'module' && target.isWhole);
}

/** What a stretch of a file's code depends on. */
export function dependenciesOf(file: string, code: Code, names: Names, roots: SourceRoots): Dependencies {
  const uses = new Set<Key>();
  const mentions = [...code.names];
  const reach: ReadScope[] = [];

  function useExternal(name: string, how: Use) {
    if (!isPlain(name) || reflects.test(name) || seesOwnModule.test(name)) mentions.push(REFLECTION);
    if (seesOwnModule.test(name)) uses.add(keyOf('module', modulePathOf(file)));
    if (/^sys\.modules\b/.test(name)) mentions.push(ANY_MODULE);
    if (pathModules.test(name)) mentions.push(PATH_OBJECTS);
    reach.push(reachOf(name, how));
  }
  function use(target: Target, hasKnownPath = false) {
    for (const key of keysOf(target)) uses.add(key);
    if (target.kind === 'external') useExternal(target.name, { hasKnownPath, isProvided: target.isProvided });
    if (target.kind === 'missing' && !roots.fileOf(target.path)) reach.push('files');
    if (target.kind === 'missing') uses.add(keyOf('extensions', target.path));
  }
  /** A module that no revision holds is generated or compiled, and may come from any file. */
  function isUnseen(target: Target): boolean {
    if (target.kind !== 'missing') return false;
    const owner = roots.fileOf(target.path);
    const { name = '' } = target;
    return (
      !owner || (owner.endsWith('__init__.py') && !name.startsWith('__') && !names.isMentioned(owner, name))
    );
  }
  function useAll(targets: readonly Target[], hasKnownPath = false) {
    for (const target of targets) use(target, hasKnownPath);
    if (!targets.some(isAnswer) && targets.some(isUnseen)) reach.push('workspace');
  }
  function hold(target: Target, aspect: 'name' | 'shape') {
    if (target.kind === 'module') uses.add(keyOf('load', target.path));
    else if (target.kind === 'unit' && target.isWhole) uses.add(keyOf(aspect, target.file, target.unit.name));
    else if (target.kind !== 'external') use(target);
  }

  for (const path of code.paths) useAll(names.resolve(file, path, code.imports));
  const reads = [...code.reads];
  for (const { callee, patterns } of code.readers) {
    const targets = names.resolve(file, callee, code.imports);
    useAll(targets, true);
    if (targets.some((target) => target.kind === 'external' && readsGivenPath.test(target.name)))
      reads.push(...patterns);
  }
  for (const path of code.held)
    for (const target of names.resolve(file, path, code.imports)) hold(target, 'shape');
  for (const found of code.imports) {
    // A library that is imported and never named is there for what its import does. A package may only pass it on.
    const isPassedOn = found.path.length > 0 && file.endsWith('__init__.py');
    const alias = found.alias || found.specifier.replace(/\..*/, '');
    const isForEffect = alias !== '*' && !isPassedOn && !names.isMentioned(file, alias);
    for (const target of names.follow(file, found)) {
      if (target.kind !== 'external') hold(target, 'name');
      else if (isForEffect && actsOnImport(target.name)) use(target);
      // Any other library may still read its settings, or import the workspace's modules, as it loads.
      else if (actsOnImport(target.name) && !target.isProvided) reach.push('loads');
    }
    if (found.alias !== '*') continue;
    for (const target of names.follow(file, { ...found, path: ['__all__'] })) {
      if (target.kind !== 'unit') continue;
      // Each name that it lists has to exist, and a submodule that it lists is loaded.
      use(target);
      for (const listed of target.unit.strings) {
        for (const inner of names.follow(file, { ...found, path: [listed] })) hold(inner, 'name');
      }
    }
  }
  for (const specifier of code.modules) useAll(names.follow(file, { specifier, path: [] }));
  for (const dotted of code.targets) {
    const parts = dotted.split('.');
    for (let length = 1; length <= parts.length; length++) {
      const found = { specifier: parts.slice(0, length).join('.'), path: parts.slice(length) };
      if (!roots.find(file, found.specifier).paths.some(roots.exists)) break;
      for (const target of names.follow(file, found)) for (const key of keysOf(target)) uses.add(key);
    }
  }

  if (code.names.some((name) => reflectiveNames.test(name))) mentions.push(REFLECTION);
  if (code.names.some((name) => frameNames.test(name))) mentions.push(ANY_MODULE);
  if (code.names.some((name) => readingNames.test(name))) reach.push('files');
  if (code.names.includes(BUILT_TARGET)) reach.push('sources');
  if (code.names.some((name) => /^subprocess_(exec|shell)$/.test(name))) reach.push('anything');
  const hasNodePath = code.names.includes('request') && code.names.includes('path');
  if (hasNodePath || code.names.some((name) => pathNames.test(name))) mentions.push(PATH_OBJECTS);
  const annotated = code.annotations.flatMap((path) =>
    names.resolve(file, path, code.imports).flatMap(keysOf),
  );
  return {
    uses: [...uses],
    guarded: [
      ...[...new Set(annotated)].map((key) => ({ key, by: [REFLECTION] })),
      ...code.possibleReads.map((pattern) => ({ key: keyOf('path', pattern), by: [PATH_OBJECTS] })),
    ],
    reads,
    mentions,
    reach: widest(reach),
    strings: code.strings,
  };
}
