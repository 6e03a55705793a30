import { posix } from 'node:path';
import { anyGlob } from '../../../globs/globs';
import { foldersAbove } from '../../tree-sitter/select/manifests';
import { type Key, keyOf } from '../../tree-sitter/select/program';
import type { PythonImport } from '../imports';
import { modulePathOf } from '../source-roots';
import type { Behaviour } from './behaviour';
import type { Context } from './context';

/** With these, a module may stop before its imports, or put stubs in their place. */
const AVOIDS_IMPORTS = /^(importorskip|allow_module_level|SkipTest|modules)$/;

const mayAvoidImports = (behaviour: Behaviour | undefined): boolean =>
  behaviour?.load.names.some((name) => AVOIDS_IMPORTS.test(name)) ?? true;

/** The modules that imports are sure to load. A name that may mean several is sure of none. */
export function loadsOfImports({ roots }: Context, file: string, imports: readonly PythonImport[]): Key[] {
  return imports.flatMap(({ specifier, path }) => {
    const [module, other] = roots.find(file, specifier).paths.filter(roots.exists);
    if (module === undefined || other !== undefined) return [];
    return [module, posix.join(module, ...path)].filter(roots.exists).map((each) => keyOf('load', each));
  });
}

/** What pytest is sure to load for a test file. Only that makes the test a witness on its own. */
export function loadsOfTest(context: Context, test: string): Key[] {
  const { snapshot, behaviourOf } = context;
  const conftests = foldersAbove(test)
    .map((folder) => posix.join(folder, 'conftest.py'))
    .filter((file) => snapshot.files.has(file));
  const shared = conftests.map((file) => keyOf('load', modulePathOf(file)));
  if (conftests.some((file) => mayIgnore(behaviourOf(file), test))) return shared;
  if ([...conftests, test].some((file) => mayAvoidImports(behaviourOf(file)))) return [];
  const own = behaviourOf(test);
  const isMarked = own?.load.names.includes('pytestmark');
  const inTests = own && !isMarked ? loadsOfImports(context, test, own.testImports) : [];
  return [...shared, keyOf('load', modulePathOf(test)), ...inTests];
}

/** Whether a `conftest.py` may keep a test from being collected. */
function mayIgnore(conftest: Behaviour | undefined, test: string): boolean {
  if (!conftest || conftest.units.some(({ name }) => name === 'pytest_ignore_collect')) return true;
  const lists = conftest.units.filter(({ name }) => name.startsWith('collect_ignore'));
  if (lists.length === 0) return false;
  const patterns = [conftest.load, ...lists].flatMap(({ strings }) => strings);
  return test.split('/').some((name) => patterns.some((pattern) => anyGlob([pattern])(name)));
}
