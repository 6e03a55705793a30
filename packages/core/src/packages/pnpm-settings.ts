import { isDeepStrictEqual } from 'node:util';
import { load } from 'js-yaml';
import { nameIn } from './lock';

type Settings = Record<string, Record<string, unknown> | undefined>;

/** Whatever these do to an install shows in the lockfile. */
const locked = new Set([
  'catalog',
  'catalogs',
  'overrides',
  'patchedDependencies',
  'packageExtensions',
  'ignoredOptionalDependencies',
]);

/** These decide how an install goes or whether it is allowed, and leave no other trace in `node_modules`. */
const installOnly = new Set([
  'allowedDeprecatedVersions',
  'allowUnusedPatches',
  'auditConfig',
  'blockExoticSubdeps',
  'catalogMode',
  'cleanupUnusedCatalogs',
  'engineStrict',
  'minimumReleaseAge',
  'minimumReleaseAgeExclude',
  'peerDependencyRules',
  'preferOffline',
  'resolutionMode',
  'saveExact',
  'savePrefix',
  'saveWorkspaceProtocol',
  'strictDepBuilds',
  'strictPeerDependencies',
  'trustPolicy',
  'trustPolicyExclude',
  'trustPolicyIgnoreAfter',
  'updateConfig',
  'updateNotifier',
]);

/** These say which packages may run their install scripts. The lockfile does not show that. */
const builds = new Set([
  'allowBuilds',
  'onlyBuiltDependencies',
  'ignoredBuiltDependencies',
  'neverBuiltDependencies',
]);

/** Undefined if it is not valid YAML. */
export function readPnpmSettings(text: string | undefined): Settings | undefined {
  try {
    return (load(text ?? '') ?? {}) as Settings;
  } catch {
    return undefined;
  }
}

/**
 * The packages that an edit to `pnpm-workspace.yaml` concerns, beyond what the lockfile shows.
 * Undefined if it may do more than change packages, as a hoisting pattern or the list of projects does.
 */
export function concernedPackages(
  baseText: string | undefined,
  headText: string | undefined,
  lockfileFollowed: boolean,
): string[] | undefined {
  const [base, head] = [readPnpmSettings(baseText), readPnpmSettings(headText)];
  if (!base || !head) return undefined;
  const names: string[] = [];
  for (const key of changedKeys(base, head)) {
    const [before, after] = [base[key], head[key]];
    if (installOnly.has(key) || (locked.has(key) && lockfileFollowed)) continue;
    if (key === 'catalogs') {
      names.push(...changedKeys(before, after).flatMap((name) => changedKeys(before?.[name], after?.[name])));
    } else if (locked.has(key)) {
      // An override is `parent@range>child@range`, and a range may hold a `>` of its own.
      names.push(...changedKeys(before, after).flatMap((selector) => selector.split(/(?<![ |@])>/)));
    } else if (builds.has(key) && before && after) {
      names.push(...changedKeys(before, after));
    } else return undefined;
  }
  return names.some((name) => nameIn(name).includes('*')) ? undefined : names.map(nameIn);
}

/** A list counts as a set of keys. */
function changedKeys(before: unknown, after: unknown) {
  const [a, b] = [before, after].map((value) =>
    Array.isArray(value)
      ? new Map(value.map((key) => [String(key), true]))
      : new Map(Object.entries(value ?? {})),
  );
  return [...new Set([...a!.keys(), ...b!.keys()])].filter(
    (key) => !isDeepStrictEqual(a!.get(key), b!.get(key)),
  );
}
