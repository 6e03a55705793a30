import { posix } from 'node:path';
import type { SelectRequest } from '../../../model/language';
import { once } from '../../memoise';

/** Whether a tsconfig, a runner's config or a test target mentions a JSON file, with or without its extension. */
export function configNames({ comparison, suites }: SelectRequest): (name: string) => boolean {
  const texts = once(() => {
    const configs = new Set(suites.flatMap(({ suite }) => [...suite.configFiles, ...suite.toolModules]));
    const files = [comparison.base, comparison.head].flatMap((snapshot) => {
      const isConfig = (path: string): boolean => configs.has(path) || /[tj]sconfig[^/]*\.json$/.test(path);
      return [...snapshot.readAll([...snapshot.files.keys()].filter(isConfig)).values()];
    });
    return [...files, ...suites.map(({ project, target }) => JSON.stringify(project.targets[target.target]))];
  });
  return (name) => texts().some((text) => text.includes(posix.basename(name, '.json')));
}
