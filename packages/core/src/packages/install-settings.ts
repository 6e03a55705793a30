import { isDeepStrictEqual } from 'node:util';
import { nameIn } from './lock';

export type Settings = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;

/** What an edit to a package manager's settings does to the install, beyond what the lockfile shows. */
export interface SettingsEffect {
  /** The packages that it concerns, or `all` if it may move or rebuild any. */
  readonly packages: readonly string[] | 'all';
  /** Whether it does nothing else. */
  readonly isExplained: boolean;
}

/** Whatever these do to an install shows in a lockfile that has been brought up to date. */
const LOCKED = new Set([
  ...['catalog', 'catalogs', 'overrides', 'patchedDependencies'],
  ...['packageExtensions', 'ignoredOptionalDependencies'],
]);

/** These say which packages may run their install scripts. The lockfile does not show that. */
const BUILDS = new Set([
  ...['allowBuilds', 'onlyBuiltDependencies', 'ignoredBuiltDependencies', 'neverBuiltDependencies'],
  ...['trustedDependencies', 'dependenciesMeta'],
]);

/** These decide how an install goes or whether it is allowed, and leave no other trace in `node_modules`. */
const INSTALL_ONLY = new RegExp(
  `^(${[
    'allowedDeprecatedVersions|allowUnusedPatches|audit.*|blockExoticSubdeps|catalogMode|cleanupUnusedCatalogs',
    'engineStrict|minimumReleaseAge.*|peerDependencyRules|preferOffline|resolutionMode|save.*|strict(DepBuilds|PeerDependencies|Ssl)',
    'trustPolicy.*|updateConfig|updateNotifier|fund|loglevel|progress|provenance|access|exact|frozenLockfile',
    '.*registry|scopes|.*:_.*|_auth.*|alwaysAuth|.*proxy|fetch.*|network.*|http.*|cache.*|storeDir',
    'npm[A-Z].*|enable(Colors|GlobalCache|HardenedMode|Hyperlinks|Immutable.*|InlineBuilds|Mirror|ProgressBars|Telemetry|Timers|Tips)',
    'checksumBehavior|compressionLevel|defaultSemverRangePrefix|logFilters|changeset.*|init.*',
  ].join('|')})$`,
  'i',
);

/** The fields of a manifest that say how to install, without showing in the lockfile. */
const MANIFEST_FIELDS = ['trustedDependencies', 'dependenciesMeta', 'installConfig'];

/** The settings in a file of any package manager, by their names in camel case. Undefined if it is not valid. */
export function readSettings(fileName: string, text = ''): Settings | undefined {
  try {
    if (fileName === 'package.json') return manifestSettings(JSON.parse(text || '{}'));
    if (fileName.endsWith('rc')) return lineSettings(text);
    // These parsers are loaded here, as most commands read only a manifest.
    if (fileName === 'bunfig.toml') {
      const toml: typeof import('smol-toml') = require('smol-toml');
      return (toml.parse(text).install ?? {}) as Settings;
    }
    const yaml: typeof import('yaml') = require('yaml');
    return (yaml.parse(text, { logLevel: 'error' }) ?? {}) as Settings;
  } catch {
    return undefined;
  }
}

function manifestSettings(manifest: Settings): Settings {
  const fields = MANIFEST_FIELDS.map((field) => [field, manifest[field]]);
  return { ...manifest.pnpm, ...Object.fromEntries(fields), nohoist: manifest.workspaces?.nohoist };
}

/** `.npmrc` and Yarn 1's `.yarnrc` have a setting on each line. Only whether a setting's lines differ matters. */
function lineSettings(text: string): Settings {
  const settings: Record<string, Record<string, true>> = {};
  for (const [line, key = ''] of text.matchAll(/^[ \t]*([^\s#;=][^\s=]*).*/gm)) {
    const name = key.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    settings[name] = { ...settings[name], [line.trim().replace(/\s*=\s*/, '=')]: true };
  }
  return settings;
}

/** `lockfileFollowed`: the comparison of the lockfile covers catalogs, overrides and extensions. */
export function effectOfSettings(
  base: Settings | undefined,
  head: Settings | undefined,
  lockfileFollowed: boolean,
): SettingsEffect {
  const everything = { packages: 'all', isExplained: false } as const;
  if (!base || !head) return everything;
  const selectors: string[] = [];
  const keys = changedKeys(base, head);
  for (const key of keys) {
    const [before, after] = [base[key], head[key]];
    // The list of projects changes no package, but Nx reads it too.
    if (key === 'packages' || INSTALL_ONLY.test(key) || (LOCKED.has(key) && lockfileFollowed)) continue;
    if (key === 'catalogs') {
      selectors.push(
        ...changedKeys(before, after).flatMap((name) => changedKeys(before?.[name], after?.[name])),
      );
    } else if (LOCKED.has(key)) {
      // An override is `parent@range>child@range`, and a range may hold a `>` of its own.
      selectors.push(...changedKeys(before, after).flatMap((selector) => selector.split(/(?<![ |@])>/)));
    } else if (key === 'dependenciesMeta' || (BUILDS.has(key) && before && after)) {
      selectors.push(...changedKeys(before, after));
    } else return everything;
  }
  const packages = selectors.map(nameIn);
  return packages.some((name) => name.includes('*'))
    ? everything
    : { packages, isExplained: !keys.includes('packages') };
}

/** A list counts as a set of keys. */
function changedKeys(before: unknown, after: unknown): string[] {
  const [old, now] = [entriesOf(before), entriesOf(after)];
  const keys = new Set([...old.keys(), ...now.keys()]);
  return [...keys].filter((key) => !isDeepStrictEqual(old.get(key), now.get(key)));
}

function entriesOf(value: unknown): Map<string, unknown> {
  return new Map(
    Array.isArray(value) ? value.map((key) => [String(key), true]) : Object.entries(value ?? {}),
  );
}
