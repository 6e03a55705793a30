import { posix } from 'node:path';
import { changedKeys, keysOf } from '../../../select/json-changes';
import type { Comparison } from '../../../model/snapshot';
import { COMPILER_CONFIG } from '../file-roles';

/** No compiler or plugin looks for these by itself. */
const OTHER_TSCONFIG = /^[tj]sconfig\.(?!(base|app|lib|spec|test|build|node|jest|vitest)\.).+\.json$/;
const COMPILER_FIELDS = ['type', 'babel', 'browserslist', 'browser'];
const RUNNER_FIELDS = [...COMPILER_FIELDS, 'jest'];
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

/** The path aliases that a tsconfig has gained, if that is all that changed in it. */
export function addedAliases(comparison: Comparison, path: string): string[] | undefined {
  const isOnly = (key: string, ...at: string[]): boolean | undefined =>
    changedKeys(comparison, path, ...at)?.every((each) => each === key);
  const exists = comparison.base.files.has(path) && comparison.head.files.has(path);
  if (!exists || !/(^|\/)tsconfig[^/]*\.json$/.test(path)) return undefined;
  if (!isOnly('compilerOptions') || !isOnly('paths', 'compilerOptions')) return undefined;
  const before = keysOf(comparison.base, path, 'compilerOptions', 'paths');
  const aliases = changedKeys(comparison, path, 'compilerOptions', 'paths');
  if (!aliases) return undefined;
  // A first entry hides all those of the tsconfig that it extends.
  const replacesAny = aliases.some((alias) => before.length === 0 || before.includes(alias));
  return replacesAny ? undefined : aliases;
}

/** What the changes to `package.json` and compiler settings mean. */
export class Manifests {
  /** By folder, the changed file that decides how the code below it is compiled. */
  private readonly compilers = new Map<string, string>();
  private readonly runners = new Map<string, string>();
  private readonly aliases: { readonly alias: string; readonly config: string }[] = [];
  /** By package, the manifest that asks for another version of it. */
  readonly requested = new Map<string, string>();

  /** `isNamed` says whether the settings of a runner or a compiler mention a file's name. */
  constructor(comparison: Comparison, isNamed: (name: string) => boolean) {
    for (const { path } of comparison.changes) {
      const [folder, name] = [posix.dirname(path), posix.basename(path)];
      if (COMPILER_CONFIG.test(name) && (!OTHER_TSCONFIG.test(name) || isNamed(name))) {
        const keys = name.endsWith('.json') ? changedKeys(comparison, path) : undefined;
        const options = keys?.includes('compilerOptions')
          ? changedKeys(comparison, path, 'compilerOptions')
          : [];
        // Paths are compared through the resolver.
        const matters =
          !keys ||
          keys.some((key) => key !== 'compilerOptions' && key !== '$schema') ||
          options?.some((key) => key !== 'paths');
        if (matters ?? true) this.compilers.set(folder, path);
      }
      for (const alias of addedAliases(comparison, path) ?? []) this.aliases.push({ alias, config: path });
      if (name !== 'package.json') continue;
      const keys = changedKeys(comparison, path);
      if (keys?.some((key) => COMPILER_FIELDS.includes(key)) ?? true) this.compilers.set(folder, path);
      if (keys?.some((key) => RUNNER_FIELDS.includes(key)) ?? true) this.runners.set(folder, path);
      for (const field of DEPENDENCY_FIELDS) {
        for (const dependency of changedKeys(comparison, path, field) ?? [])
          this.requested.set(dependency, path);
      }
    }
  }

  /** The changed settings that may apply to a file. */
  compilerOf(file: string): string | undefined {
    if (this.compilers.size === 0) return undefined;
    for (let folder = posix.dirname(file); ; folder = posix.dirname(folder)) {
      const config = this.compilers.get(folder);
      if (config || folder === '.') return config;
    }
  }

  /** The tsconfig whose new alias takes over a specifier. A runner's own aliases may be made from it. */
  aliasing(specifier: string): string | undefined {
    return this.aliases.find(({ alias }) => {
      const [start = '', end] = alias.split('*');
      return end === undefined ? specifier === alias : specifier.startsWith(start) && specifier.endsWith(end);
    })?.config;
  }

  runnerOf(...folders: string[]): string | undefined {
    return folders.map((folder) => this.runners.get(folder)).find(Boolean);
  }
}
