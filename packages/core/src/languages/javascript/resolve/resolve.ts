import { isBuiltin } from 'node:module';
import { isAbsolute, posix } from 'node:path';
import { firstOf } from '../../../model/first-of';
import type { Resolution, ResolutionSettings, Resolver } from '../../../model/resolution';
import { conditionSetsOf, withAlternatives } from './alternatives';
import { globResolver } from './globs';
import type { Locator } from './locate';
import { memoise } from '../../../model/memoise';
import { mappedTargets } from './packages';
import type { Revision } from './revision';
import { aliasMatcher, isRelative, packageRequest, withoutQuery } from './specifier';
import { foldersUpFrom, fromRoot, type Json } from './tree';
import { pathsTargets, type Tsconfig } from './tsconfig';

/** All that the answer for a bare specifier depends on. */
interface Origin {
  /** The nearest folder with a manifest or a tsconfig. */
  readonly folder: string;
  readonly conditions: readonly string[];
  readonly tsconfigs: readonly Tsconfig[];
  readonly answers: Map<string, Resolution>;
}

const rootPrefix = '<root>/';

export function createResolver(revision: Revision, locate: Locator, settings: ResolutionSettings): Resolver {
  const { tree, disk, packages } = revision;
  const aliasOf = memoise(aliasMatcher(settings.aliases));

  function aliased(origin: Origin, folder: string, specifier: string): Resolution {
    const replacements = aliasOf(specifier) ?? aliasOf(withoutQuery(specifier));
    if (!replacements) return plain(origin, folder, withoutQuery(specifier));
    const candidates = replacements.map(withoutQuery);
    const results = candidates.map((candidate) => plain(origin, folder, candidate));
    if (results.length <= 1) return results[0] ?? missing(specifier);
    // The first that exists wins. Whether a package or a generated file does may differ where the tests run.
    const position = results.findIndex(({ kind }) => kind === 'file' || kind === 'builtin');
    const possible = position < 0 ? results : results.slice(0, position + 1);
    const isInstalled = (result: Resolution, index: number) =>
      result.kind === 'package' &&
      disk.find(folder, candidates[index] ?? '', origin.conditions) !== undefined;
    const first =
      possible.find(isInstalled) ?? results[position] ?? results.find(({ kind }) => kind !== 'unresolved');
    return withAlternatives(first ?? missing(specifier), possible);
  }

  function plain(origin: Origin, folder: string, specifier: string): Resolution {
    if (isRelative(specifier)) return locate.relative(folder, specifier) ?? missing(specifier);
    if (specifier.startsWith(rootPrefix)) {
      return locate.path(posix.join('.', specifier.slice(rootPrefix.length))) ?? missing(specifier);
    }
    if (isAbsolute(specifier)) {
      // To a bundler, a leading slash is the root of the project.
      const fromProject = () =>
        firstOf(foldersUpFrom(folder), (base) => locate.tracked(posix.join(base, specifier)));
      return locate.path(fromRoot(tree.snapshot.root, specifier)) ?? fromProject() ?? missing(specifier);
    }
    let answer = origin.answers.get(specifier);
    if (!answer) origin.answers.set(specifier, (answer = bareOrOthers(origin, specifier)));
    return answer;
  }

  /** Where the settings leave the conditions or the tsconfig open, each choice gives an alternative. */
  function bareOrOthers(origin: Origin, specifier: string): Resolution {
    const found = bare(origin, specifier);
    if (!settings.unknownConditions && !settings.choosesTsconfig) return found;
    const style = origin.conditions.slice(-1);
    const conditionSets = settings.unknownConditions ? conditionSetsOf(manifestFor(origin, specifier)) : [];
    const tsconfigSets = settings.choosesTsconfig ? [[], ...origin.tsconfigs.map((config) => [config])] : [];
    const variations: Partial<Origin>[] = [
      ...conditionSets.map((names) => ({ conditions: [...names, ...style] })),
      ...tsconfigSets.map((tsconfigs) => ({ tsconfigs })),
    ];
    const others = variations.map((variation) =>
      bare({ ...origin, ...variation, answers: new Map() }, specifier),
    );
    return withAlternatives(found, others);
  }

  function manifestFor({ folder }: Origin, specifier: string): Json | undefined {
    if (specifier.startsWith('#')) return packages.manifest(packages.scopeOf(folder) ?? '.');
    const request = packageRequest(specifier);
    const home = request && packages.homeOf(folder, request.name);
    return home?.kind === 'workspace' ? packages.manifest(home.folder) : undefined;
  }

  function bare(origin: Origin, specifier: string): Resolution {
    if (specifier.startsWith('node:')) return builtin(specifier);
    const mapped = viaTsconfigs(origin.tsconfigs, specifier);
    if (mapped && settings.tsconfigOrder === 'first') return mapped;
    if (isBuiltin(specifier)) return builtin(specifier);

    const request = packageRequest(specifier);
    const home = request && packages.homeOf(origin.folder, request.name);
    const elsewhere =
      firstOf(settings.modulePaths, (folder) => locate.tracked(posix.join(folder, specifier))) ?? mapped;
    if (request && home?.kind === 'installed') {
      const isThere = !elsewhere || disk.find(origin.folder, specifier, origin.conditions) !== undefined;
      return isThere ? { kind: 'package', name: request.name } : elsewhere;
    }
    if (request && home?.kind === 'workspace') {
      const own = locate.entry(home.folder, request.subpath, origin.conditions);
      if (own?.kind === 'file' && home.linked) return own;
      // A build whose source is not known has it in `paths`, if they name it too.
      if (own && home.linked && elsewhere?.kind === 'file') return { ...elsewhere, builtBy: home.folder };
      return elsewhere ?? lastResort(origin, specifier) ?? own ?? missing(specifier);
    }
    const found = subpathImport(origin, specifier) ?? elsewhere ?? lastResort(origin, specifier);
    if (found) return found;
    const isOurs = origin.tsconfigs.some((config) => pathsTargets(config, specifier)?.catchAll === false);
    return request && !isOurs ? { kind: 'package', name: request.name } : missing(specifier);
  }

  function subpathImport(origin: Origin, specifier: string): Resolution | undefined {
    const folder = specifier.startsWith('#') ? packages.scopeOf(origin.folder) : undefined;
    if (folder === undefined) return undefined;
    const [target] = mappedTargets(packages.manifest(folder) ?? {}, specifier, origin.conditions);
    return target === undefined || /^[.#]/.test(target)
      ? locate.entry(folder, specifier, origin.conditions)
      : plain(origin, folder, target);
  }

  const viaTsconfig = memoise((config: Tsconfig) =>
    memoise((specifier: string) => {
      const { targets = [], catchAll = true } = pathsTargets(config, specifier) ?? {};
      return (
        (catchAll ? firstOf(targets, locate.tracked) : locate.path(...targets)) ??
        (config.baseUrl === undefined ? undefined : locate.tracked(posix.join(config.baseUrl, specifier)))
      );
    }),
  );
  const viaTsconfigs = (configs: readonly Tsconfig[], specifier: string) =>
    firstOf(configs, (config) => viaTsconfig(config)(specifier));

  /** For a name that nothing installs: an outer tsconfig, or a generated file under a folder that is searched. */
  function lastResort({ folder, tsconfigs }: Origin, specifier: string): Resolution | undefined {
    const outer = settings.tsconfig === 'nearest' ? revision.tsconfigs.above(folder) : [];
    const searched = [...settings.modulePaths, ...tsconfigs.flatMap((config) => config.baseUrl ?? [])];
    const present = searched.filter((base) => disk.find(base, `./${specifier}`) !== undefined);
    return (
      viaTsconfigs(outer, specifier) ?? locate.path(...present.map((base) => posix.join(base, specifier)))
    );
  }

  const { tsconfig } = settings;
  const fixed =
    typeof tsconfig === 'string' ? [] : tsconfig.flatMap((path) => revision.readTsconfig(path) ?? []);
  const fixedFor = (folder: string) =>
    settings.choosesTsconfig
      ? fixed.filter((config) => foldersUpFrom(folder).includes(config.folder))
      : fixed;
  const originsFor = memoise((owner: Tsconfig | undefined) =>
    memoise((folder: string) => {
      const under = (condition: string): Origin => ({
        folder,
        conditions: [...settings.conditions, condition],
        tsconfigs: owner ? [owner] : fixedFor(folder),
        answers: new Map(),
      });
      const required = under('require');
      return { require: required, import: settings.importsAreRequires ? required : under('import') };
    }),
  );
  const originOf = (importer: string, style: 'import' | 'require'): Origin => {
    const { anchor, owner } = revision.placeOf(importer);
    return originsFor(tsconfig === 'nearest' ? owner() : undefined)(anchor)[style];
  };
  const resolveGlob = globResolver(revision, settings);
  return Object.assign(
    (importer: string, specifier: string, style: 'import' | 'require') =>
      aliased(originOf(importer, style), revision.placeOf(importer).folder, specifier),
    {
      globsOf: (importer: string, glob: string) =>
        resolveGlob({ ...originOf(importer, 'import'), folder: posix.dirname(importer) }, glob),
    },
  );
}

function builtin(specifier: string): Resolution {
  return { kind: 'builtin', name: specifier.replace(/^node:/, '') };
}

function missing(specifier: string): Resolution {
  const isVirtual = specifier.startsWith('\0') || /^[a-z][\w+.-]+:/i.test(specifier);
  return {
    kind: 'unresolved',
    reason: isVirtual ? `${specifier} is a virtual module` : `no file matches ${specifier}`,
  };
}
