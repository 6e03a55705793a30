import { type Key, keyOf, type Part, type Reach, REFLECTION, widest } from '../../tree-sitter/select/program';
import { modulePathOf, type SourceRoots } from '../source-roots';
import { fileModules, importsAnything, plainModules, spawns } from '../standard-library';
import { ANY_MODULE, type Code } from './code';
import type { Names, Target } from './names';

export type Dependencies = Required<Pick<Part, 'uses' | 'guarded' | 'mentions' | 'reach' | 'strings'>>;

const reflects = /^(builtins\.(getattr|hasattr|dir)|operator\.(attrgetter|methodcaller))$|\.get_type_hints$/;
const seesOwnModule = /^builtins\.(globals|locals|vars|eval)$/;
const reflectiveNames = /^__(dict|getattribute|annotations)__$/;
const frameNames = /^(f_globals|f_locals|__globals__|getmodule)$/;
const readingNames = /^(open|read_text|read_bytes|r?glob|iterdir|__file__|__path__|rootpath|rootdir|fspath)$/;

/** The keys to depend on for using a target's value. */
export function keysOf(target: Target): Key[] {
  if (target.kind === 'unit') return [keyOf('unit', target.file, target.unit.name)];
  return target.kind === 'module' ? [keyOf(target.isWhole ? 'module' : 'load', target.path)] : [];
}

/** What a stretch of a file's code depends on. */
export function dependenciesOf(file: string, code: Code, names: Names, roots: SourceRoots): Dependencies {
  const uses = new Set<Key>();
  const mentions = [...code.names];
  const reach: Reach[] = [];

  function useExternal(name: string) {
    const top = name.split('.')[0]!;
    const isKnown = top === 'builtins' || plainModules.has(top) || fileModules.has(top);
    if (!isKnown || reflects.test(name) || seesOwnModule.test(name)) mentions.push(REFLECTION);
    if (seesOwnModule.test(name)) uses.add(keyOf('module', modulePathOf(file)));
    if (/^sys\.modules\b/.test(name)) mentions.push(ANY_MODULE);
    if (!isKnown || fileModules.has(top)) reach.push('files');
    if (importsAnything.test(name)) reach.push('sources');
    if (spawns.test(name)) reach.push('anything');
  }
  function use(target: Target) {
    for (const key of keysOf(target)) uses.add(key);
    if (target.kind === 'external') useExternal(target.name);
    if (target.kind === 'missing' && !roots.fileOf(target.path)) reach.push('files');
    if (target.kind === 'missing') uses.add(keyOf('extensions', target.path));
  }
  function hold(target: Target, aspect: 'name' | 'shape') {
    if (target.kind === 'module') uses.add(keyOf('load', target.path));
    else if (target.kind === 'unit' && target.isWhole) uses.add(keyOf(aspect, target.file, target.unit.name));
    else if (target.kind !== 'external') use(target);
  }

  for (const path of code.paths) names.resolve(file, path, code.imports).forEach(use);
  for (const path of code.held)
    for (const target of names.resolve(file, path, code.imports)) hold(target, 'shape');
  for (const found of code.imports) {
    for (const target of names.follow(file, found)) hold(target, 'name');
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
  for (const specifier of code.modules) names.follow(file, { specifier, path: [] }).forEach(use);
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
  const annotated = code.annotations.flatMap((path) =>
    names.resolve(file, path, code.imports).flatMap(keysOf),
  );
  return {
    uses: [...uses],
    guarded: [...new Set(annotated)].map((key) => ({ key, by: [REFLECTION] })),
    mentions,
    reach: widest(reach),
    strings: code.strings,
  };
}
