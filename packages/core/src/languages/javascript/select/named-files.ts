import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import { EXTENSIONS, isSource } from '../extensions';
import type { PathMention } from '../facts/model';
import { PathIndex } from './path-index';

/** What a path in the code stands for. */
export interface Named {
  /** The changed files whose bytes it may read. */
  readonly changed: readonly string[];
  /** The modules that it may run. */
  readonly modules: readonly string[];
  /** It covers too many modules to follow. */
  readonly vast: boolean;
  /** It leads into build output. */
  readonly built: readonly string[];
}

const MAX_MODULES = 300;
const FOLDER = '<dir>';

/** The files of one revision that code names without importing them. */
export class NamedFiles {
  private readonly all: PathIndex;
  private readonly known = new Map<string, Named>();
  private mocks: Map<string, string[]> | undefined;

  constructor(
    readonly snapshot: Snapshot,
    private readonly changes: PathIndex,
    private readonly projectRootOf: (file: string) => string,
    private readonly workingFolders: readonly string[],
  ) {
    this.all = new PathIndex(() => snapshot.files.keys());
  }

  hasChanged(file: string): boolean {
    return this.changes.covered('', file).includes(file);
  }

  named(file: string, mention: PathMention): Named {
    const key = `${posix.dirname(file)}\0${mention.kind}${mention.glob}`;
    if (!this.known.has(key)) this.known.set(key, this.find(file, mention));
    return this.known.get(key)!;
  }

  private find(file: string, { glob, kind }: PathMention): Named {
    const own = posix.dirname(file);
    const anchored = glob.startsWith(FOLDER);
    const others = [...(glob.startsWith('.') ? [own] : []), ...(kind === 'text' ? [] : this.workingFolders)];
    const folders = anchored ? [own] : new Set(['.', this.projectRootOf(file), ...others]);
    const named = { changed: [] as string[], modules: [] as string[], vast: false, built: [] as string[] };
    for (const start of folders) {
      const [folder, rest] = split(start, anchored ? `.${glob.slice(FOLDER.length)}` : glob);
      if (folder.startsWith('..')) continue;
      const path = posix.join(folder, rest);
      const changed = this.changes.covered(folder, rest);
      // A string that only looks like a path counts for code if it names one file exactly.
      const exact = kind === 'text' && ['', ...EXTENSIONS].map((extension) => path + extension);
      const existing = exact
        ? exact.filter((each) => this.snapshot.files.has(each))
        : this.all.covered(folder, rest);
      const read = (each: string): boolean =>
        !isSource(each) || kind === 'reads' || (exact && exact.includes(each));
      named.changed = named.changed.concat(changed.filter(read));
      named.modules = named.modules.concat(existing.filter(isSource));
      const output = /(^|\/)(dist|build|out)(\/|$)/.test(path) || (anchored && /\.[cm]?js$/.test(path));
      if (kind !== 'text' && existing.length === 0 && output) named.built.push(path);
    }
    return named.modules.length > MAX_MODULES && kind !== 'imports'
      ? { ...named, modules: [], vast: true }
      : named;
  }

  /** The manual mocks that may stand in for a request: beside the file, or by the specifier under a root. */
  mocksOf(specifier: string, resolved: string | undefined, roots: readonly string[]): string[] {
    if (!this.mocks) {
      this.mocks = new Map();
      for (const path of this.snapshot.files.keys()) {
        const at = path.lastIndexOf('__mocks__/');
        if (at < 0) continue;
        const name = withoutExtension(path.slice(at + '__mocks__/'.length));
        for (const key of new Set([`/${path.slice(0, at)}${name}`, name, name.replace(/\/index$/, '')])) {
          this.mocks.set(key, [...(this.mocks.get(key) ?? []), path]);
        }
      }
    }
    if (this.mocks.size === 0) return [];
    const beside = (resolved && this.mocks.get(`/${withoutExtension(resolved)}`)) || [];
    const byName = this.mocks.get(specifier.replace(/^node:/, '')) ?? [];
    const rooted = (path: string): boolean =>
      roots.some((root) => root === '.' || path.startsWith(`${root}/`));
    return [...beside, ...byName.filter(rooted)];
  }
}

function withoutExtension(path: string): string {
  return path.replace(/\.[^./]+$/, '');
}

/** The folder that a relative glob surely stays in, and the rest of it. */
function split(start: string, glob: string): [folder: string, rest: string] {
  const segments = glob.split('/');
  const wild = segments.findIndex((segment) => /[*{]/.test(segment));
  const fixed = posix.join(start, ...(wild < 0 ? segments : segments.slice(0, wild))).replace(/\/$/, '');
  const tail = wild < 0 ? [] : segments.slice(wild);
  const [folder, rest] =
    wild < 0
      ? [posix.dirname(fixed), posix.basename(fixed)]
      : [fixed, tail.includes('..') ? '' : tail.join('/')];
  // Every file is below a folder that holds the workspace.
  if (/^(\.\.?\/?)+$/.test(fixed)) return ['', wild < 0 ? '' : rest];
  return [folder === '.' ? '' : folder, rest];
}
