import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import type { PathIndex } from './path-index';

/** A set of paths, in the form that `PathIndex.covered` takes. */
export type Pattern = readonly [folder: string, rest: string];

/** Links can form a loop, so only this many are followed in a row. */
const MAX_HOPS = 8;

/** Follows the symbolic links of one revision, as reading a file does. */
export class SymbolicLinks {
  private targets: ReadonlyMap<string, string> | undefined;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly all: PathIndex,
  ) {}

  /** The pattern, and where the links on its way or among its files lead. */
  follow(start: Pattern): Pattern[] {
    const targets = (this.targets ??= this.read());
    const found = new Map([[posix.join(...start), { pattern: start, hops: 0 }]]);
    for (const [path, { pattern, hops }] of targets.size > 0 ? found : []) {
      const add = (next: Pattern): void => {
        const key = posix.join(...next);
        if (hops < MAX_HOPS && !found.has(key)) found.set(key, { pattern: next, hops: hops + 1 });
      };
      for (const file of this.all.covered(...pattern)) {
        const target = targets.get(file);
        if (target !== undefined) add(['', target]);
      }
      // A folder on the way may be a link, and then the rest of the path is below its target.
      for (let link = posix.dirname(path); !/^[./]$/.test(link); link = posix.dirname(link)) {
        const target = targets.get(link);
        if (target !== undefined) add(['', posix.join(target, path.slice(link.length))]);
      }
    }
    return [...found.values()].map(({ pattern }) => pattern);
  }

  private read(): Map<string, string> {
    const links: string[] = [];
    for (const [path, { mode }] of this.snapshot.files) if (mode === 'symlink') links.push(path);
    const texts = [...this.snapshot.readAll(links)];
    return new Map(texts.map(([link, to]) => [link, posix.join(link, '..', to.replaceAll('\\', '/'), '.')]));
  }
}
