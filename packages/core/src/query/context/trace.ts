import { posix } from 'node:path';
import { groupBy } from '../../model/group';
import { languages } from '../../languages/registry';
import { pathsIn } from '../../languages/trace-paths';
import type { Frame } from '../../model/language';
import { linesOf } from './tasks';

/** What tells namesakes apart. */
interface Place {
  /** The folder of the project whose task printed the trace. */
  readonly folder?: string | undefined;
  /** Files that the rest of the log names. */
  readonly neighbours?: readonly string[];
  /** Leaves out the paths that may mean several files. */
  readonly onlyCertain?: boolean;
}

/** A container holds one project in a folder such as /usr/src/app. A library's `src/index` lies deeper. */
const MOUNT_DEPTH = 3;

/** Which of `files` a stack trace or a runner's output names, each with the lines that it names. */
export async function filesInTrace(
  trace: string,
  files: readonly string[],
  { folder, neighbours = [], onlyCertain }: Place = {},
): Promise<Map<string, number[]>> {
  const text = linesOf(trace).join('\n');
  const frames: Frame[][] = [];
  for (const language of languages) {
    if (!language.extensions.some((extension) => text.includes(extension))) continue;
    frames.push((await language.frames?.(text)) ?? pathsIn(text, language.extensions));
  }
  if (frames.every((found) => found.length === 0)) return new Map();

  const byName = groupBy(files, (file) => posix.basename(file));
  const matches = Array.from(
    groupBy(frames.flat(), ({ path }) => posix.normalize(path.replaceAll('\\', '/'))),
    ([path, group]) => {
      const namesakes = byName.get(posix.basename(path)) ?? [];
      const inFolder = folder && namesakes.find((file) => file === posix.join(folder, path));
      return { group, candidates: inFolder ? [inFolder] : bestMatches(path, namesakes) };
    },
  );
  const certain = matches.flatMap(({ candidates }) => (candidates.length === 1 ? candidates : []));
  const near = folder && folder !== '.' ? [folder] : [...certain, ...neighbours];
  const found = new Map<string, number[]>();
  for (const { group, candidates } of matches) {
    if (onlyCertain && candidates.length > 1) continue;
    const lines = group.flatMap(({ line }) => line ?? []);
    for (const file of nearestTo(near, candidates)) {
      found.set(file, [...new Set([...(found.get(file) ?? []), ...lines])]);
    }
  }
  return found;
}

/**
 * A path may be from another machine, or from a project's folder, so only its end is compared.
 * One of the two has to be matched whole, unless the path is that of a project in a container.
 */
function bestMatches(path: string, namesakes: readonly string[]): string[] {
  const wanted = path.split('/').filter((segment) => segment && segment !== '..');
  return highest(namesakes, (file) => {
    const segments = file.split('/');
    const shared = sharedStart(segments.toReversed(), wanted.toReversed());
    if (shared === segments.length) return shared + 0.5;
    return shared === wanted.length || (shared > 1 && wanted.length - shared <= MOUNT_DEPTH) ? shared : -1;
  });
}

/** `src/index.ts` means the one that is closest to the trace's other files. */
function nearestTo(certain: readonly string[], candidates: readonly string[]): readonly string[] {
  if (candidates.length < 2) return candidates;
  return highest(candidates, (file) =>
    certain.reduce((most, other) => Math.max(most, sharedStart(file.split('/'), other.split('/'))), 0),
  );
}

function sharedStart(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((segment, i) => segment !== b[i]);
  return differs === -1 ? a.length : differs;
}

/** A negative score rules a file out. */
function highest(files: readonly string[], scoreOf: (file: string) => number): string[] {
  const scores = files.map(scoreOf);
  const top = scores.reduce((most, score) => Math.max(most, score), 0);
  return files.filter((_, i) => scores[i] === top);
}
