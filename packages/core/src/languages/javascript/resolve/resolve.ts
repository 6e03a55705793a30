import { isBuiltin } from 'node:module';
import { isAbsolute, posix } from 'node:path';
import type { Resolution, ResolutionSettings, Resolver } from '../../../model/resolution';
import { createLocator } from './locate';
import { memoise } from './memoise';
import { mappedTargets } from './packages';
import type { Revision } from './revision';
import { aliasMatcher, isRelative, packageRequest, withoutQuery } from './specifier';
import { firstOf, foldersUpFrom, fromRoot } from './tree';
import { pathsTargets, type Tsconfig } from './tsconfig';

/** All that an answer depends on besides the specifier. */
interface Origin {
  readonly folder: string;
  readonly conditions: readonly string[];
  readonly tsconfigs: readonly Tsconfig[];
}

const rootPrefix = '<root>/';

export function createResolver(revision: Revision, settings: ResolutionSettings): Resolver {
  const { tree, disk, packages } = revision;
  const locate = createLocator(revision, settings);
  const aliasOf = memoise(aliasMatcher(settings.aliases));

  function aliased(origin: Origin, specifier: string): Resolution {
    const replacements = aliasOf(specifier) ?? aliasOf(withoutQuery(specifier)) ?? [specifier];
    const results = replacements.map((replacement) => plain(origin, withoutQuery(replacement)));
    return (
      results.find(({ kind }) => kind === 'file') ??
      results.find(({ kind }) => kind !== 'unresolved') ??
      results[0] ??
      missing(specifier)
    );
  }

  function plain(origin: Origin, specifier: string): Resolution {
    if (isRelative(specifier)) {
      const slash = /(?:^|\/)\.\.?$/.test(specifier) ? '/' : '';
      return locate.path(posix.join(origin.folder, specifier + slash)) ?? missing(specifier);
    }
    if (specifier.startsWith(rootPrefix)) {
      return locate.path(posix.join('.', specifier.slice(rootPrefix.length))) ?? missing(specifier);
    }
    if (isAbsolute(specifier)) {
      // To a bundler, a leading slash is the root of the project.
      const fromProject = () =>
        firstOf(foldersUpFrom(origin.folder), (folder) => locate.tracked(posix.join(folder, specifier)));
      return locate.path(fromRoot(tree.snapshot.root, specifier)) ?? fromProject() ?? missing(specifier);
    }
    return specifier.startsWith('node:') ? builtin(specifier) : bare(origin, specifier);
  }

  function bare(origin: Origin, specifier: string): Resolution {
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
      : plain({ ...origin, folder }, target);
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
  const answersFor = memoise((owner: Tsconfig | undefined) =>
    memoise((folder: string) => {
      const under = (condition: string) => {
        const conditions = [...settings.conditions, condition];
        const origin = { folder, conditions, tsconfigs: owner ? [owner] : fixed };
        return memoise((specifier: string) => aliased(origin, specifier));
      };
      const required = under('require');
      return { require: required, import: settings.importsAreRequires ? required : under('import') };
    }),
  );
  const answersOf = memoise((importer: string) =>
    answersFor(tsconfig === 'nearest' ? revision.tsconfigs.ownerOf(importer) : undefined)(
      posix.dirname(importer),
    ),
  );
  return (importer, specifier, style) => answersOf(importer)[style](specifier);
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
