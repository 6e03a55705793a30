import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { SelectRequest } from '../../../model/language';
import type { Snapshot } from '../../../model/snapshot';
import { once } from '../../../model/memoise';
import { objectOf, stringsOf } from '../resolve/tree';
import { COMPILER_CONFIG } from '../file-roles';

/** A glob, or a name that is put together, may stand for any tsconfig. */
const BUILT_NAME = /[tj]sconfig\.?(\*|\$\{|['"`]\s*\+)/;

/** Whether the settings of a compiler, a runner or a test target mention a JSON file, with or without its extension. */
export function configNames({ comparison, suites }: SelectRequest): (name: string) => boolean {
  const texts = once(() => {
    const configs = new Set(suites.flatMap(({ suite }) => [...suite.configFiles, ...suite.toolModules]));
    const files = [comparison.base, comparison.head].flatMap((snapshot) => settingsIn(snapshot, configs));
    return [...files, ...suites.map(({ project, target }) => JSON.stringify(project.targets[target.target]))];
  });
  return (name) => texts().some((text) => text.includes(stemOf(name)) || BUILT_NAME.test(text));
}

function settingsIn(snapshot: Snapshot, runnerConfigs: ReadonlySet<string>): string[] {
  const paths = [...snapshot.files.keys()];
  const read = (wanted: (path: string) => boolean): string[] => [
    ...snapshot.readAll(paths.filter(wanted)).values(),
  ];
  const isConfig = (path: string): boolean =>
    runnerConfigs.has(path) ||
    /[tj]sconfig[^/]*\.json$/.test(path) ||
    COMPILER_CONFIG.test(posix.basename(path));
  const texts = read(isConfig);
  // A tsconfig may extend a JSON file of any name. The list grows as it is walked.
  const extended = new Set<string>();
  for (const text of texts) {
    for (const stem of stringsOf(jsonOf(text)?.extends).map(stemOf)) {
      if (extended.has(stem)) continue;
      extended.add(stem);
      texts.push(...read((path) => path.endsWith('.json') && stemOf(path) === stem && !isConfig(path)));
    }
  }
  // A package may offer its tsconfig under another name. Its scripts name those of builds, which no test uses.
  const manifests = read((path) => posix.basename(path) === 'package.json').map((text) => {
    const { exports, tsconfig, jest, babel } = jsonOf(text) ?? {};
    return JSON.stringify([exports, tsconfig, jest, babel]);
  });
  return [...texts, ...manifests];
}

function stemOf(path: string): string {
  return posix.basename(path, '.json');
}

function jsonOf(text: string) {
  return objectOf(parse(text, [], { allowTrailingComma: true }));
}
