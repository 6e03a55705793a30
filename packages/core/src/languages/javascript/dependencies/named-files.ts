import { posix } from 'node:path';
import type { Resolver } from '../../../model/resolution';
import type { Snapshot } from '../../../model/snapshot';
import { once } from '../../../model/memoise';
import { EXTENSIONS, isSource, isSpec } from '../extensions';
import type { PathMention, Request } from '../facts/model';
import { ignoreTest } from '../resolve/ignored';
import { openTree } from '../resolve/tree';
import { isToolConfig } from '../file-roles';
import { PathIndex } from './path-index';
import { SymbolicLinks } from './symbolic-links';

/** What a path in the code stands for. */
export interface Named {
  /** The watched files whose bytes it may read. */
  readonly read: readonly string[];
  /** The modules that it may run. */
  readonly modules: readonly string[];
  /** The configs that it names by a bare string, which run only if the test can run code that it does not import. */
  readonly configs: readonly string[];
  /** It may read the bytes of source files besides those. */
  readonly readsCode: boolean;
  /** It covers too many modules to follow. */
  readonly vast: boolean;
  /** The projects whose code it may lead a reader to, though it names no module to follow. */
  readonly pointsAt: readonly string[];
  /** It leads into build output, or to other files that git ignores. */
  readonly built: readonly string[];
}

const MAX_MODULES = 300;
const MANIFEST = /\.(jsonc?|ya?ml|toml|html)$/;
const RELATIVE_PATH = /(?<=^|[\s"'=])\.\.?\/[^\s"'#?,]+/gm;
const SCRIPT = /\.(ba)?sh$|(^|\/)[^./]+$/;
const PATH_IN_SCRIPT = /[\w.-]+(\/[\w.-]+)+|[\w-][\w.-]*\.\w+/g;
const OUTPUT = /(^|\/)(dist|build|out|(__)?generated(__)?)(\/|$)|\.generated\./;
const FOLDER = '<dir>';
const ALIASED = '<alias>';

/** The files of one revision that code names without importing them. */
export class NamedFiles {
  private readonly all: PathIndex;
  private readonly links: SymbolicLinks;
  private readonly known = new Map<string, Named>();
  private readonly ignored = once(() => ignoreTest(openTree(this.snapshot, this.workingTree)));
  private mocks: Map<string, string[]> | undefined;

  constructor(
    readonly snapshot: Snapshot,
    /** The files whose bytes are of interest: all for a footprint, and the changed ones for a comparison. */
    private readonly watched: PathIndex,
    private readonly projectRootOf: (file: string) => string,
    private readonly workingFolders: readonly string[],
    private readonly workingTree: Snapshot | undefined,
  ) {
    this.all = new PathIndex(() => snapshot.files.keys());
    this.links = new SymbolicLinks(snapshot, this.all);
  }

  isWatched(file: string): boolean {
    return this.watched.covered('', file).includes(file);
  }

  /** `resolver` is that of the runner, for a glob that starts with an alias. */
  named(file: string, written: PathMention, resolver?: Resolver): Named {
    const mention = written.kind === 'snapshot' ? snapshotMention(file, written) : written;
    if (mention.glob.startsWith(ALIASED)) return this.throughAlias(file, mention, resolver);
    const startsBesideFile = mention.glob.startsWith(FOLDER) || mention.glob.startsWith('.');
    const place = startsBesideFile ? posix.dirname(file) : this.projectRootOf(file);
    const key = `${place}\0${mention.kind}${mention.glob}`;
    const known = this.known.get(key);
    if (known) return known;
    const found = this.find(file, mention);
    this.known.set(key, found);
    return found;
  }

  private throughAlias(file: string, mention: PathMention, resolver: Resolver | undefined): Named {
    const globs = resolver?.globsOf(file, mention.glob.slice(ALIASED.length)) ?? [];
    const found = globs.map((glob) => this.named('package.json', { ...mention, glob: `${FOLDER}/${glob}` }));
    const isOurs = globs.some((glob) => this.all.covered(...split('.', glob)).length > 0);
    return {
      read: found.flatMap(({ read }) => read),
      modules: found.flatMap(({ modules }) => modules),
      readsCode: found.some(({ readsCode }) => readsCode),
      // A glob that matches no file of the workspace may be of installed or generated ones.
      vast: found.some(({ vast }) => vast) || (mention.kind === 'reads' && !isOurs),
      built: found.flatMap(({ built }) => built),
      configs: [],
      pointsAt: [],
    };
  }

  private find(file: string, { glob, kind }: PathMention): Named {
    const own = posix.dirname(file);
    const anchored = glob.startsWith(FOLDER);
    const others = [...(glob.startsWith('.') ? [own] : []), ...(kind === 'text' ? [] : this.workingFolders)];
    const folders = anchored ? [own] : new Set(['.', this.projectRootOf(file), ...others]);
    const named = {
      read: [] as string[],
      modules: [] as string[],
      readsCode: false,
      configs: [] as string[],
      vast: false,
      pointsAt: [] as string[],
      built: [] as string[],
    };
    const relative = anchored ? `.${glob.slice(FOLDER.length)}` : glob;
    const patterns = [...folders].flatMap((start) => this.links.follow(split(start, relative)));
    for (const [folder, rest] of patterns) {
      if (folder.startsWith('..')) continue;
      const path = posix.join(folder, rest);
      const read = this.watched.covered(folder, rest);
      if (kind === 'text') {
        // A string that only looks like a path counts for code if it names one file exactly.
        const exact = spellingsOf(path);
        named.read.push(...read.filter((each) => !isSource(each) || exact.includes(each)));
        // Code that looks for a config names many that it never runs.
        const sources = exact.filter((each) => isSource(each) && this.snapshot.files.has(each));
        const isConfig = /\.config(\.|$)|(^|\/)\.\w+rc/.test(glob);
        named.readsCode ||= isConfig && sources.length > 0;
        const covered = this.all.covered(folder, rest).filter(isSource);
        named.pointsAt.push(...new Set(covered.map(this.projectRootOf)));
        if (isConfig) named.configs.push(...sources);
        if (isConfig) continue;
        named.modules.push(...sources);
        if (glob.includes('/')) this.followData(path, named);
        continue;
      }
      // An import of `x.js` may load `x.ts`.
      const stem = kind === 'imports' ? rest.replace(/(?<=.)\.[cm]?jsx?$/, '') : rest;
      const sources = stem === rest ? [] : this.all.covered(folder, stem).filter(isSource);
      const existing = [...new Set([...this.all.covered(folder, rest), ...sources])];
      named.read = named.read.concat(read.filter((each) => kind === 'reads' || !isSource(each)));
      named.modules = named.modules.concat(
        existing.filter((each) => isSource(each) && (kind === 'imports' || !isSpec(each))),
      );
      named.readsCode ||= kind === 'reads' && existing.some((each) => isSource(each) && isSpec(each));
      this.followData(path, named);
      const output = OUTPUT.test(path) || (anchored && /\.[cm]?js$/.test(path));
      if ((existing.length === 0 && output) || this.isIgnored(path, existing)) named.built.push(path);
    }
    return named.modules.length > MAX_MODULES && kind !== 'imports'
      ? { ...named, modules: [], vast: true }
      : named;
  }

  /** Whether a path or a glob may stand for files that git ignores, which no revision shows. Packages have their lockfile. */
  private isIgnored(path: string, existing: readonly string[]): boolean {
    if (existing.includes(path) || /(^|\/)node_modules(\/|$)/.test(path)) return false;
    const example = posix.join(path.replace(/\*+/g, 'x'), '.');
    return example !== '.' && (this.ignored()(example) || this.ignored()(posix.join(example, 'x')));
  }

  /** A shell script, or a manifest such as `generators.json`, names further files, which whatever reads it may read or run. */
  private followData(start: string, named: { read: string[]; modules: string[] }): void {
    const manifests = new Set([start]);
    for (const manifest of manifests) {
      for (const path of this.pathsIn(manifest).flatMap(spellingsOf)) {
        if (this.isWatched(path)) named.read.push(path);
        if (!this.snapshot.files.has(path)) continue;
        if (isSource(path)) named.modules.push(path);
        else manifests.add(path);
      }
    }
  }

  private pathsIn(file: string): string[] {
    const isManifest = MANIFEST.test(file) && !isToolConfig(file);
    if (!this.snapshot.files.has(file) || !(isManifest || SCRIPT.test(file))) return [];
    const text = this.snapshot.read(file) ?? '';
    if (isManifest) return (text.match(RELATIVE_PATH) ?? []).map((path) => posix.join(file, '..', path));
    if (!file.endsWith('sh') && !text.startsWith('#!')) return [];
    // A script may start from its own folder or from the one that it is run in.
    const folders = [...new Set([posix.dirname(file), this.projectRootOf(file), '.'])];
    return (text.match(PATH_IN_SCRIPT) ?? []).flatMap((path) =>
      folders.map((folder) => posix.join(folder, path)),
    );
  }

  /** The manual mocks that may stand in for a request: by the specifier under a root, or when a call asks, beside the file. */
  mocksOf({ specifier, call }: Request, resolved: string | undefined, roots: readonly string[]): string[] {
    const mocks = (this.mocks ??= this.indexMocks());
    if (mocks.size === 0) return [];
    const beside = (call && resolved && mocks.get(`/${withoutExtension(resolved)}`)) || [];
    const byName = mocks.get(specifier.replace(/^node:/, '')) ?? [];
    const rooted = (path: string): boolean =>
      roots.some((root) => root === '.' || path.startsWith(`${root}/`));
    return [...beside, ...byName.filter(rooted)];
  }

  /** Lists each manual mock under the specifiers that it may stand for, and after a `/` under the file beside its folder. */
  private indexMocks(): Map<string, string[]> {
    const mocks = new Map<string, string[]>();
    for (const path of this.snapshot.files.keys()) {
      const at = path.lastIndexOf('__mocks__/');
      if (at < 0) continue;
      const name = withoutExtension(path.slice(at + '__mocks__/'.length));
      const mockedFile = `/${path.slice(0, at)}${name}`;
      const keys = new Set([mockedFile, name, name.replace(/\/index$/, '')]);
      for (const key of keys) mocks.set(key, [...(mocks.get(key) ?? []), path]);
    }
    return mocks;
  }
}

/** A runner finds a file snapshot from the test's folder, and a helper may serve a test in any folder. */
function snapshotMention(file: string, { glob, line }: PathMention): PathMention {
  const fromAnywhere = `./**/${glob.replace(/^(\.\.?\/)+/, '')}`;
  return { glob: isSpec(file) ? `${FOLDER}/${glob}` : fromAnywhere, kind: 'reads', line };
}

/** The files that a path may mean to something that runs it. */
function spellingsOf(path: string): string[] {
  const stem = path.replace(/\.[cm]?jsx?$/, '');
  if (path.endsWith('.jsx')) return [path, `${stem}.tsx`];
  return [path, ...EXTENSIONS.flatMap((extension) => [stem + extension, `${path}/index${extension}`])];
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
  // A glob cannot express a step up after a wildcard, so the whole folder counts.
  const pattern = tail.includes('..') ? '' : tail.join('/');
  const [folder, rest] = wild < 0 ? [posix.dirname(fixed), posix.basename(fixed)] : [fixed, pattern];
  // Every file is below a folder that holds the workspace.
  if (/^(\.\.?\/?)+$/.test(fixed)) return ['', pattern];
  return [folder === '.' ? '' : folder, rest];
}
