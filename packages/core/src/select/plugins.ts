import { posix } from 'node:path';
import { moduleAt, readModules, type Script } from '../generated/script';
import { languageOf } from '../languages/registry';
import type { Difference } from '../model/packages';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { Project, Workspace } from '../model/workspace';
import type { LockedChanges } from '../packages/locked';
import { isIncidental } from './file-kinds';
import { matcher } from '../globs/globs';
import { valueAt } from './json-changes';
import type { ProjectGraph } from './project-graph';

/** What the workspace's own Nx plugins are made of. */
interface PluginSources {
  /** Their modules, and all that those import. */
  readonly files: ReadonlySet<string>;
  /** Globs of the data that they name, which they may read. */
  readonly data: readonly string[];
}

async function pluginSources(snapshot: Snapshot, workspace: Workspace): Promise<PluginSources> {
  const entries = (workspace.plugins ?? []).flatMap((plugin) => {
    const path = aliasOf(plugin.specifier, snapshot) ?? plugin.path;
    if (path === undefined) return [];
    const isInFolder = (file: string): boolean => file.startsWith(`${path}/`) && !isIncidental(file);
    const isPackage = snapshot.files.has(`${path}/package.json`);
    const entry = isPackage ? undefined : moduleAt(snapshot, path);
    // Without one module to start from, any file in the folder may be the plugin's.
    return entry ?? [...snapshot.files.keys()].filter(isInFolder);
  });
  const script = await readModules(snapshot, workspace, entries);
  return { files: script.files, data: dataNamedBy(script) };
}

/** Nx finds a plugin of the workspace by the path aliases at its root, too. */
function aliasOf(specifier: string, snapshot: Snapshot): string | undefined {
  const tsconfig = ['tsconfig.base.json', 'tsconfig.json'].find((file) => snapshot.files.has(file));
  const isMentioned = tsconfig !== undefined && snapshot.read(tsconfig)?.includes(`"${specifier}"`);
  const targets = isMentioned
    ? valueAt(snapshot, tsconfig, ['compilerOptions', 'paths'])?.[specifier]
    : undefined;
  return Array.isArray(targets) ? posix.normalize(String(targets[0])) : undefined;
}

/** The files that the plugins of the workspace run, and globs of those that they read. */
export async function pluginFiles(snapshot: Snapshot, workspace: Workspace): Promise<string[]> {
  const { files, data } = await pluginSources(snapshot, workspace);
  return [...files, ...data];
}

function dataNamedBy({ words }: Script): string[] {
  const names = [...words].map((word) => word.replace(/^.*\$\{[^}]*\}\/?|^\{\w+\}\/|^(\.{0,2}\/)+/, ''));
  // A glob of every file of a type is an input of the targets that the plugin makes, and not of the plugin.
  const isFile = (name: string): boolean =>
    /(^|\/)[\w.{,}-]*[\w}]\.[\w{,}]+$/.test(name) && !name.startsWith('!');
  return names.filter((name) => isFile(name) && !languageOf(name)).map((name) => `**/${name}`);
}

/**
 * For each project, a change to a plugin that may give its targets other options. Nx describes only the working tree,
 * so what a plugin did to a target before is not known.
 */
export async function pluginChanges(
  { head, changes }: Comparison,
  workspace: Workspace,
  projects: ProjectGraph,
  locked: LockedChanges,
): Promise<(project: Project) => Difference | undefined> {
  const { files, data } = await pluginSources(head, workspace);
  const paths = changes.map(({ path }) => path);
  const code = paths.find((path) => files.has(path));
  const installed = (workspace.plugins ?? []).filter(({ path }) => path === undefined);
  const upgrade = installed.map(({ specifier }) => locked.upgradeOf(packageOf(specifier))).find(Boolean);
  const everywhere = code ? { file: code, note: 'changed' } : upgrade;

  const read = paths.filter(matcher(data)).filter((path) => !locked.explained.has(path));
  const pluginFolders = new Set([...files].map(projects.projectOf));
  // A file in a project describes that project, unless the project is the root or holds the plugin.
  const describes = (path: string, { name }: Project): boolean => {
    const owner = projects.projectOf(path);
    const isManifest = /^(package|project)\.json$/.test(posix.basename(path));
    const isShared = !owner || owner.root === '.' || pluginFolders.has(owner);
    return owner?.name === name || (isShared && !isManifest);
  };
  return (project) => {
    const file = read.find((path) => describes(path, project));
    return everywhere ?? (file === undefined ? undefined : { file, note: 'changed' });
  };
}

function packageOf(specifier: string): string {
  const segments = specifier.startsWith('@') ? 2 : 1;
  return specifier.split('/', segments).join('/');
}
