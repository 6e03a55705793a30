import { posix } from 'node:path';
import type { Comparison } from '../model/snapshot';
import type { Project, Workspace } from '../model/workspace';
import { changedKeys, valueAt } from './json-changes';

/** Keys of Nx's files that cannot change how a target runs. Its inputs decide only when it does. */
const HARMLESS = new Set([
  ...[
    '$schema',
    'tags',
    'description',
    'metadata',
    'generators',
    'release',
    'prefix',
    'projectType',
    'namedInputs',
  ],
  ...[
    'defaultBase',
    'defaultProject',
    'affected',
    'cli',
    'tui',
    'sync',
    'parallel',
    'workspaceLayout',
    'analytics',
  ],
  ...[
    'nxCloudId',
    'nxCloudAccessToken',
    'nxCloudUrl',
    'neverConnectToCloud',
    'tasksRunnerOptions',
    'cacheDirectory',
  ],
  ...['maxCacheSize', 'useDaemonProcess', 'conformance', 'owners'],
]);

/** The changed file, if any, that may define the target differently. Nx can describe only the working tree. */
export function redefining(
  comparison: Comparison,
  changed: ReadonlySet<string>,
  project: Project,
  name: string,
  { extendedConfig }: Workspace,
): string | undefined {
  const target = project.targets[name];
  // A target that runs first may produce what the tests use, so only those that are clearly unrelated are set aside.
  const concerns = (key: string): boolean =>
    key === name ||
    key === target?.executor ||
    key === target?.nonAtomizedTarget ||
    /[*?[({]/.test(key) ||
    /build|generate|codegen|^pre|^post/.test(key);
  // Defaults may be given to the projects that have a tag.
  const picksByTag = (): boolean =>
    ['nx.json', extendedConfig ?? 'nx.json'].some((file) =>
      JSON.stringify(valueAt(comparison.head, file, ['targetDefaults']) ?? '').includes('tag:'),
    );
  const isHarmless = (key: string): boolean => HARMLESS.has(key) && !(key === 'tags' && picksByTag());
  /** `table` is the key that holds the targets, in the object at `at`. A file that cannot be compared differs. */
  const differs = (file: string, table: string, ...at: string[]): boolean => {
    const changesTarget = (): boolean => changedKeys(comparison, file, ...at, table)?.some(concerns) ?? true;
    const keys = changedKeys(comparison, file, ...at);
    return keys?.some((key) => (key === table ? changesTarget() : !isHarmless(key))) ?? true;
  };

  const config = posix.join(project.root, 'project.json');
  const manifest = posix.join(project.root, 'package.json');
  for (const file of extendedConfig ? ['nx.json', extendedConfig] : ['nx.json'])
    if (changed.has(file) && differs(file, 'targetDefaults')) return file;
  if (changed.has(config) && differs(config, 'targets')) return config;
  if (!changed.has(manifest)) return undefined;
  const scripts = changedKeys(comparison, manifest, 'scripts');
  const runs = (script: string): boolean => concerns(script) || Boolean(target?.script?.includes(script));
  const changesScript = scripts?.some(runs) ?? true;
  return changesScript || differs(manifest, 'targets', 'nx') ? manifest : undefined;
}
