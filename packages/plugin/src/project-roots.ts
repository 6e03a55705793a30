import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { anyGlob } from '@nx-impact/core/globs';
import { attempt } from '@nx-impact/core/model';

/**
 * The folders of these `project.json` and `package.json` files that Nx is sure to treat as projects.
 * Any other would become a project merely because the plugin returned it.
 */
export async function projectRoots(
  files: readonly string[],
  workspaceRoot: string,
): Promise<Map<string, string>> {
  const roots = new Map<string, string>();
  for (const file of files) if (posix.basename(file) === 'project.json') roots.set(posix.dirname(file), file);
  const manifests = files.filter((file) => !roots.has(posix.dirname(file)));
  if (manifests.length === 0) return roots;

  const read = (file: string) => readFileSync(join(workspaceRoot, file), 'utf8').replace(/^\uFEFF/, '');
  const isMember = await membership(read);
  for (const file of manifests) {
    const folder = posix.dirname(file);
    if (folder !== '.' && !isMember(folder)) continue;
    const manifest = attempt(() => JSON.parse(read(file)));
    if (manifest?.name && (folder !== '.' || manifest.nx)) roots.set(folder, file);
  }
  return roots;
}

async function membership(read: (file: string) => string): Promise<(folder: string) => boolean> {
  // A missing file lists nothing, and Nx itself reports a broken one.
  const workspaces = attempt(() => JSON.parse(read('package.json')).workspaces);
  const pnpmText = attempt(() => read('pnpm-workspace.yaml'));
  const yaml = pnpmText === undefined ? undefined : await import('yaml');
  const pnpm = attempt(() => yaml?.parse(pnpmText ?? '').packages);
  const listed: unknown = pnpm ?? workspaces?.packages ?? workspaces;
  if (!Array.isArray(listed) || listed.length === 0) return () => false;

  const manifestGlob = (glob: string) => posix.join(glob.replace(/^!/, ''), 'package.json');
  const globs = listed.map(String);
  const included = anyGlob(globs.filter((glob) => !glob.startsWith('!')).map(manifestGlob));
  const excluded = anyGlob(globs.filter((glob) => glob.startsWith('!')).map(manifestGlob), { dot: true });
  return (folder) => included(`${folder}/package.json`) && !excluded(`${folder}/package.json`);
}
