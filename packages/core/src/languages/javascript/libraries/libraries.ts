import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type DocumentCache, documentCache } from '../../../cache/documents';
import { firstOf } from '../../../model/first-of';
import type { ResolutionSettings } from '../../../model/resolution';
import type { Snapshot } from '../../../model/snapshot';
import { lockReaders } from '../../../packages/lockfiles/registry';
import { memoise } from '../../../model/memoise';
import { parserVersion } from '../../parser-version';
import type { Disk } from '../resolve/disk';
import { packageRequest } from '../resolve/specifier';
import { type Abilities, unreadable } from './abilities';
import { modelledAbilities } from './modelled';
import { surveyor } from './survey';

/** An import of the package `name`. Under an alias, the specifier may be another's. */
export interface LibraryImport {
  readonly importer: string;
  readonly specifier: string;
  readonly name: string;
}

interface Remembered {
  readonly abilities: Abilities;
  /** The folder and the version of each package that was read. */
  readonly versions: readonly (readonly [folder: string, version: string])[];
}

const DOCUMENTS = 4;
/** A package that offers nothing under the runner's conditions is compiled by a plugin that adds one of these. */
const FALLBACK_CONDITIONS = ['import', 'require', 'node', 'browser', 'module', 'svelte', 'solid', 'style'];

/** What the installed packages can do. An answer is kept while the lockfile, the patches and the versions stay. */
export class Libraries {
  private readonly cache: DocumentCache<Record<string, Remembered>>;
  private readonly key: string;
  private readonly survey: ReturnType<typeof surveyor>;
  private readonly answers = new Map<string, Abilities | undefined>();
  private remembered: Record<string, Remembered> | undefined;
  private isDirty = false;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly disk: Disk,
  ) {
    const hash = createHash('sha1').update(parserVersion());
    for (const name of lockReaders.keys()) hash.update(snapshot.files.get(name)?.blob ?? '');
    snapshot.files.forEach(({ blob }, path) => path.endsWith('.patch') && hash.update(blob));
    this.key = hash.digest('hex');
    this.cache = documentCache(snapshot.root, 'libraries', DOCUMENTS);
    this.survey = surveyor(snapshot.root, disk);
  }

  /** Undefined for a package that is not installed. */
  abilitiesOf(request: LibraryImport, settings: ResolutionSettings): Abilities | undefined {
    const key = [posix.dirname(request.importer), request.specifier, request.name, settings.conditions].join(
      '\0',
    );
    if (!this.answers.has(key)) this.answers.set(key, this.find(request, settings));
    return this.answers.get(key);
  }

  save(): void {
    if (this.isDirty && this.remembered) this.cache.write(this.key, this.remembered);
    this.isDirty = false;
  }

  private find(
    { importer, specifier, name }: LibraryImport,
    settings: ResolutionSettings,
  ): Abilities | undefined {
    const modelled = modelledAbilities(name);
    if (modelled) return modelled;
    const folder = posix.dirname(importer);
    const written = packageRequest(specifier)?.name === name ? specifier : name;
    const style = settings.importsAreRequires ? 'require' : 'import';
    const entry = firstOf([[...settings.conditions, style], FALLBACK_CONDITIONS], (conditions) =>
      this.disk.locate(folder, written, conditions),
    );
    if (entry !== undefined) return this.abilitiesFrom(entry, settings.conditions);
    // Yarn's Plug'n'Play keeps packages in archives.
    const isThere = this.disk.installed(folder, name) ?? existsSync(join(this.snapshot.root, '.pnp.cjs'));
    return isThere ? unreadable(`the code of ${name} was not found`) : undefined;
  }

  private abilitiesFrom(entry: string, conditions: readonly string[]): Abilities {
    this.remembered ??= this.cache.read(this.key) ?? {};
    const key = [entry, ...conditions].join(' ');
    const known = this.remembered[key];
    if (known?.versions.every(([folder, version]) => this.versionIn(folder) === version))
      return known.abilities;
    const { abilities, packages } = this.survey(entry, conditions);
    this.remembered[key] = {
      abilities,
      versions: packages.map((folder) => [folder, this.versionIn(folder)]),
    };
    this.isDirty = true;
    return abilities;
  }

  /** The disk notes the question, so that what was derived from an older version is dropped with it. */
  private readonly versionIn = memoise((folder: string): string => {
    const manifest = this.disk.text(posix.join(folder, 'package.json')) ?? '';
    return /"version"\s*:\s*"([^"]*)"/.exec(manifest)?.[1] ?? '';
  });
}
