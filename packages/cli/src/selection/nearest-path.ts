import { closest } from 'fastest-levenshtein';

/** The path that a typed ending most resembles. Folders that were not typed do not count, or the shortest path would win. */
export function nearestPath(typed: string, paths: readonly string[]): string {
  const depth = typed.split('/').length;
  const endings = paths.map((path) => path.split('/').slice(-depth).join('/'));
  return paths[endings.indexOf(closest(typed, endings))]!;
}
