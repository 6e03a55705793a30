import { posix } from 'node:path';
import { COMPILER_CONFIG } from '../languages/javascript/file-roles';
import { digestOf, shortened } from '../model/digest';
import { memoise, once } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import { valueAt } from '../select/json-changes';
import type { FileIndex } from './file-index';

/** The fields of a manifest that a compiler or a runner finds by itself. */
const MANIFEST_FIELDS = ['type', 'babel', 'browserslist', 'browser', 'jest', 'postcss'];

export function isSetting(path: string): boolean {
  const name = posix.basename(path);
  return COMPILER_CONFIG.test(name) || name === 'package.json';
}

/** Prints of configs that leave out what is compared elsewhere, so that a new library voids no record. */
export class SettingsPrints {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly index: FileIndex,
  ) {}

  private readonly byFolder = once(() => {
    const settings = new Map<string, string[]>();
    for (const path of this.index.paths().filter(isSetting))
      settings.set(posix.dirname(path), [...(settings.get(posix.dirname(path)) ?? []), path]);
    return settings;
  });

  readonly above = memoise((folder: string): string => {
    const own = (this.byFolder().get(folder) ?? []).map((path) => [
      path,
      this.of(path, posix.basename(path) === 'package.json' ? MANIFEST_FIELDS : undefined),
    ]);
    const inherited = folder === '.' ? '' : this.above(posix.dirname(folder));
    return own.length === 0 ? inherited : shortened(digestOf([own, inherited]));
  });

  /** `fields` are the only ones of a JSON file that matter. The paths of a tsconfig count through the resolver. */
  of(path: string, fields?: readonly string[]): string {
    const isTsconfig = /(^|\/)[tj]sconfig[^/]*\.json$/.test(path);
    const isParsed = (fields || isTsconfig) && this.snapshot.files.has(path) && !this.index.ignores(path);
    const json = isParsed ? this.jsonOf(path) : undefined;
    if (!json) return this.index.printOf(path);
    if (fields) return shortened(digestOf(fields.map((field) => json[field])));
    const compilerOptions = { ...(json['compilerOptions'] as object), paths: undefined };
    return shortened(digestOf({ ...json, compilerOptions }));
  }

  private readonly jsonOf = memoise((path: string) => valueAt(this.snapshot, path, []));
}
