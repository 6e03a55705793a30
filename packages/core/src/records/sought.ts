// A test may ask for a module by a specifier that the static graph does not know. Which files could come to answer it?
import { posix } from 'node:path';
import { ANY_NAME } from '../model/trace';
import { digestOf, shortened } from '../model/digest';
import { once } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import { valueAt } from '../select/json-changes';
import type { FileIndex } from './file-index';

const TSCONFIG = /(^|\/)[tj]sconfig[^/]*\.json$/;
const OPENS_FOLDER = /^(index\.|package\.json$)/;

export class Namesakes {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly index: FileIndex,
  ) {}

  /** A print of the files that a specifier which ends in `name` may lead to, and of the aliases that it may match. */
  printOf(name: string, counts: (path: string) => boolean): string {
    const isNamed = (word: string): boolean =>
      name === ANY_NAME || word === name || word.startsWith(`${name}.`);
    const files = this.index.paths().flatMap((path) => {
      const base = posix.basename(path);
      const isNamesake =
        isNamed(base) || (OPENS_FOLDER.test(base) && isNamed(posix.basename(posix.dirname(path))));
      if (!isNamesake || !counts(path)) return [];
      return base === 'package.json' ? `${path} ${this.index.printOf(path)}` : path;
    });
    const aliases = this.aliases().filter(([alias]) => alias.includes('*') || isNamed(posix.basename(alias)));
    return shortened(digestOf([files, aliases]));
  }

  private readonly aliases = once(() =>
    this.index
      .paths()
      .filter((path) => TSCONFIG.test(path) && this.snapshot.read(path)?.includes('"paths"'))
      .flatMap((path) => Object.entries(valueAt(this.snapshot, path, ['compilerOptions', 'paths']) ?? {})),
  );
}
