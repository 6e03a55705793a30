import { posix } from 'node:path';
import type { Suite } from '../../../model/test-target';
import { isSnapshot } from '../extensions';
import { COMPILER_CONFIG } from '../file-roles';
import type { Vertex } from './graph';
import { isSnapshotOf } from './snapshots';
import type { Subject } from './subject';
import { modulesOf } from './suite-groups';
import { COMPILER_HELPERS } from './tools';
import type { View } from './view';

/** Gives the files and packages that a test depends on though no link leads to them. `running` is what links lead to. */
export function unimportedInputs(
  view: View,
  suite: Suite,
): (test: string, running: readonly Vertex[]) => Subject[] {
  const { snapshot } = view.files;
  const paths = [...snapshot.files.keys()];
  const snapshots = paths.filter(isSnapshot);
  const testNames = new Set(suite.tests.map((test) => posix.basename(test)));
  const compilerConfigs = paths.filter((path) => isCompilerSetting(posix.basename(path)));
  const ambient = paths.filter((path) => declaresGlobally(view, suite, path));
  const manifest = posix.join(suite.cwd, 'package.json');
  const packages = [...suite.packages, ...COMPILER_HELPERS].map((name): Subject => ({
    kind: 'package',
    file: manifest,
    name,
  }));

  return (test, running) => {
    const files = [...new Set(running.map(({ subject }) => subject.file))].filter(Boolean);
    const appliesToAny = (config: string): boolean => {
      const folder = posix.dirname(config);
      return folder === '.' || files.some((file) => file.startsWith(`${folder}/`));
    };
    // Stack traces and source text show the comments and the layout that prints leave out.
    const seesLayout = running.some(
      ({ description: { signs = [] } }) => signs.includes('stack') || signs.includes('source-text'),
    );
    const read = [
      test,
      ...suite.configFiles,
      ...compilerConfigs.filter(appliesToAny),
      ...ambient,
      ...snapshots.filter((path) => isSnapshotOf(path, test, testNames, snapshot)),
      ...(seesLayout ? files : []),
    ];
    return [...read.map((file): Subject => ({ kind: 'content', file })), ...packages];
  };
}

/** A manifest says whether the files below it are ES modules, and may hold Babel's settings. */
function isCompilerSetting(name: string): boolean {
  return COMPILER_CONFIG.test(name) || name === 'package.json';
}

/** A compiler inlines an ambient `const enum`, and a type check sees all global types. */
function declaresGlobally({ program }: View, suite: Suite, path: string): boolean {
  const facts = program.factsOf(path);
  if (!facts || 'unparsed' in facts) return false;
  const hasAmbientEnum = facts.constEnums && (facts.constEnums.ambient || /\.d(\.\w+)?\.[cm]?ts$/.test(path));
  return Boolean(hasAmbientEnum || (facts.ambient && modulesOf(suite).typeChecks !== 'none'));
}
