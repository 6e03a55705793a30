import { posix } from 'node:path';
import { parseJsonc } from '../../../snapshot/jsonc';
import { firstOf } from '../../../model/first-of';
import { memoise } from '../../../model/memoise';
import { mappedTargets, type Packages } from './packages';
import { isRelative, packageRequest } from './specifier';
import { type Json, objectOf, stringsOf, type Tree } from './tree';

/** A tsconfig with `extends` applied, and its paths taken from the workspace root. */
export interface Tsconfig {
  readonly folder: string;
  readonly baseUrl: string | undefined;
  readonly paths: Readonly<Record<string, unknown>> | undefined;
  /** The folder that the targets of `paths` start from. */
  readonly pathsBase: string;
  readonly outDir: string | undefined;
  readonly rootDir: string | undefined;
  readonly files: readonly string[] | undefined;
  readonly include: readonly string[] | undefined;
  readonly exclude: readonly string[] | undefined;
  readonly references: readonly string[];
  /** Undefined if the compiler keeps only the imports that are used as values. */
  readonly emission: Emission | undefined;
}

/** The settings that make the compiler keep an import although no code uses it as a value. */
export interface Emission {
  /** `values` keeps an import that names a value. `all` keeps any but `import type`. */
  readonly keepsImports: 'used' | 'values' | 'all';
  readonly decoratorMetadata: boolean;
  /** Whether `Mail | null` is recorded as `Mail`. */
  readonly ignoresNull: boolean;
}

export type TsconfigReader = (path: string) => Tsconfig | undefined;

/** A setting is relative to the file that gives it, wherever it is inherited. */
type Settings = Readonly<Record<string, { readonly value: unknown; readonly folder: string }>>;

const inherited = [
  'baseUrl',
  'paths',
  'outDir',
  'rootDir',
  'files',
  'include',
  'exclude',
  'verbatimModuleSyntax',
  'importsNotUsedAsValues',
  'preserveValueImports',
  'emitDecoratorMetadata',
  'strict',
  'strictNullChecks',
];

/** `untrackedText` reads the files that no revision holds, such as installed and generated ones. */
export function tsconfigReader(
  tree: Tree,
  packages: Packages,
  untrackedText: (path: string) => string | undefined,
): TsconfigReader {
  const load = memoise((path: string): Json | undefined => {
    if (tree.file(path) !== undefined) return tree.json(path);
    const text = path.endsWith('.json') ? untrackedText(path) : undefined;
    return text === undefined ? undefined : objectOf(parseJsonc(text));
  });
  const configAt = (path: string) => [path, `${path}.json`, posix.join(path, 'tsconfig.json')].find(load);

  const parentOf = (folder: string, specifier: string) => {
    if (isRelative(specifier)) return configAt(posix.join(folder, specifier));
    const request = packageRequest(specifier);
    const home = request && packages.homeOf(folder, request.name);
    if (!request || !home || home.kind === 'missing') return undefined;
    const manifest = load(posix.join(home.folder, 'package.json')) ?? {};
    const targets = [
      ...mappedTargets(manifest, request.subpath, ['require', 'types', 'node']),
      ...(request.subpath === '.' ? stringsOf(manifest.tsconfig) : []),
      request.subpath,
    ];
    return firstOf(targets, (target) => configAt(posix.join(home.folder, target)));
  };

  const settingsOf = (path: string, children: readonly string[]): Settings => {
    const json = children.includes(path) ? undefined : load(path);
    if (!json) return {};
    const folder = posix.dirname(path);
    const parents = stringsOf(json.extends).flatMap((specifier) => parentOf(folder, specifier) ?? []);
    const own = { ...json, ...objectOf(json.compilerOptions) };
    return Object.assign(
      {},
      ...parents.map((parent) => settingsOf(parent, [...children, path])),
      ...inherited.filter((key) => key in own).map((key) => ({ [key]: { value: own[key], folder } })),
    ) as Settings;
  };

  return memoise((path: string) => {
    const json = load(path);
    if (!json) return undefined;
    const folder = posix.dirname(path);
    const settings = settingsOf(path, []);
    const pathsOf = (key: string) => {
      const setting = settings[key];
      if (!setting?.value) return undefined;
      return stringsOf(setting.value).map((value) =>
        anchored(value, setting.folder, folder).replace(/\/$/, ''),
      );
    };
    const baseUrl = pathsOf('baseUrl')?.[0];
    const references = Array.isArray(json.references) ? json.references : [];
    return {
      folder,
      baseUrl,
      paths: objectOf(settings.paths?.value),
      pathsBase: baseUrl ?? settings.paths?.folder ?? folder,
      outDir: pathsOf('outDir')?.[0],
      rootDir: pathsOf('rootDir')?.[0],
      files: pathsOf('files'),
      include: pathsOf('include'),
      exclude: pathsOf('exclude'),
      emission: emissionOf(settings),
      references: references
        .flatMap((reference) => stringsOf(objectOf(reference)?.path))
        .flatMap((reference) => configAt(posix.join(folder, reference)) ?? []),
    };
  });
}

function emissionOf(settings: Settings): Emission | undefined {
  const valueOf = (key: string) => settings[key]?.value;
  const keepsAll =
    valueOf('verbatimModuleSyntax') === true ||
    /^(preserve|error)$/i.test(String(valueOf('importsNotUsedAsValues')));
  const keepsImports = keepsAll ? 'all' : valueOf('preserveValueImports') === true ? 'values' : 'used';
  const decoratorMetadata = valueOf('emitDecoratorMetadata') === true;
  // The default of `strict` depends on the compiler's version, so only a written `false` is certain.
  const ignoresNull = (valueOf('strictNullChecks') ?? valueOf('strict')) === false;
  return keepsImports === 'used' && !decoratorMetadata
    ? undefined
    : { keepsImports, decoratorMetadata, ignoresNull };
}

function anchored(value: string, base: string, configDir: string): string {
  const path = value.replaceAll('\\', '/');
  const variable = '${configDir}';
  return path.startsWith(variable)
    ? posix.join(configDir, path.slice(variable.length))
    : posix.join(base, path);
}

/** The targets of the best entry of `paths`. `catchAll` is for `*`, which packages match too. */
export function pathsTargets(
  { paths, pathsBase, folder }: Tsconfig,
  specifier: string,
): { readonly targets: string[]; readonly catchAll: boolean } | undefined {
  if (!paths) return undefined;
  let best = Object.hasOwn(paths, specifier) ? { key: specifier, star: Infinity, filler: '' } : undefined;
  for (const key in paths) {
    const star = key.indexOf('*');
    if (star <= (best?.star ?? -1) || specifier.length < key.length - 1) continue;
    if (specifier.startsWith(key.slice(0, star)) && specifier.endsWith(key.slice(star + 1))) {
      best = { key, star, filler: specifier.slice(star, specifier.length - (key.length - star - 1)) };
    }
  }
  if (!best) return undefined;
  const { key, filler } = best;
  const targets = stringsOf(paths[key]).map((target) => target.replace('*', () => filler));
  return { targets: targets.map((target) => anchored(target, pathsBase, folder)), catchAll: key === '*' };
}
