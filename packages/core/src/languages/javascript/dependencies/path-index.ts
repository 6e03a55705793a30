import { anyGlob } from '../../../globs/globs';
import { memoise } from '../../../model/memoise';
import { countBelow } from '../../../model/sorted';

const matcherOf = memoise((pattern: string) =>
  anyGlob([`x${pattern}`, `x${pattern}/*`, `x${pattern}.*`], { bash: true, dot: true }),
);

/** Finds the paths that a mention can stand for. */
export class PathIndex {
  private sorted: readonly string[] | undefined;

  constructor(private readonly paths: () => Iterable<string>) {}

  /** Finds the file `folder/rest`, with or without its extension, and all below it. In `rest`, `*` spans folders. */
  covered(folder: string, rest: string): readonly string[] {
    return this.known(folder)(rest);
  }

  /** A relative path is tried from each working folder, so the same question comes from many files. */
  private readonly known = memoise((folder: string) => memoise((rest: string) => this.find(folder, rest)));

  private find(folder: string, rest: string): string[] {
    const prefix = folder && `${folder}/`;
    const firstWildcard = rest.search(/[*{]/);
    const literal = firstWildcard < 0 ? rest : rest.slice(0, firstWildcard);
    const candidates = this.startingWith(prefix + literal);
    if (literal === rest) {
      const end = prefix.length + rest.length;
      return rest ? candidates.filter((path) => /^($|\/|\.[^/]+$)/.test(path.slice(end))) : candidates;
    }
    if (candidates.length === 0) return [];
    // Brackets and parentheses are common in the names of routes, and rare in patterns.
    const pattern = rest
      .slice(literal.length)
      .replace(/[[\]()]/g, '*')
      .replace(/\*[*/]*\*\/?/g, '*');
    const matches = matcherOf(pattern);
    return candidates.filter((path) => matches(`x${path.slice(prefix.length + literal.length)}`));
  }

  private startingWith(prefix: string): string[] {
    const sorted = (this.sorted ??= [...this.paths()].sort());
    const start = countBelow(sorted, prefix);
    let end = start;
    while (sorted[end]?.startsWith(prefix)) end++;
    return sorted.slice(start, end);
  }
}
