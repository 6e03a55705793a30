import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_DIGEST, digestOf, type Snapshot } from '@nx-impact/core/model';
import { matcher } from '@nx-impact/core/globs';
import { digestOfLockfilesAbove } from '@nx-impact/core/select';

const MANIFESTS = [
  /(nx|project|package|lerna|angular|composer)\.json/,
  /tsconfig[^/]*\.json/,
  /(package-lock|npm-shrinkwrap)\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?/,
  /\.(nx|git)ignore|\.env(\.local)?|\.local\.env/,
  /go\.(mod|work)|(pyproject|Cargo)\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?|[^/]+\.[cf]sproj/,
];
const MANIFEST = new RegExp(`^(${MANIFESTS.map(({ source }) => source).join('|')})$`);
const TOOL_CONFIG = /\.(config|preset|workspace)(\.[\w-]+)?\.([cm]?[jt]s|json)$/;
const TEST_FILE = /[._-](spec|test|cy|e2e)\.\w+$|(^|\/)(__tests__\/|test_)/;

/** Under `src`, a name such as `app.config.ts` is ordinary code, unless a project has its root there. */
function isConfiguration(path: string, files: Snapshot['files']): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (MANIFEST.test(name)) return true;
  if (!TOOL_CONFIG.test(name)) return false;
  const folder = path.slice(0, -name.length);
  return (
    !`/${folder}`.includes('/src/') ||
    files.has(`${folder}project.json`) ||
    files.has(`${folder}package.json`)
  );
}

/** A digest of what Nx derives projects and targets from, in any workspace. */
export function configurationKey({ root, files }: Snapshot): string {
  const nxManifest = join(root, 'node_modules/nx/package.json');
  const lines = [BUILD_DIGEST];
  for (const [path, { blob }] of files) if (isConfiguration(path, files)) lines.push(`${path} ${blob}`);
  lines.push(digestOfLockfilesAbove(root));
  // The lockfile changes before the installation does.
  return digestOf([...lines.sort(), existsSync(nxManifest) && readFileSync(nxManifest, 'utf8')]);
}

/** What only some workspaces derive targets from: the code of local plugins, and the names of atomized tests. */
export interface FurtherInputs {
  /** Files and folders, and globs that start with a double star. */
  readonly pluginPaths: readonly string[];
  readonly atomized: boolean;
}

export function furtherKey({ files }: Snapshot, { pluginPaths, atomized }: FurtherInputs): string {
  if (!atomized && pluginPaths.length === 0) return '';
  const isPluginData = matcher(pluginPaths.filter((path) => path.startsWith('**/')));
  const lines: string[] = [];
  for (const [path, { blob }] of files) {
    const inPlugin =
      isPluginData(path) ||
      pluginPaths.some((start) => path.startsWith(start) && /^($|[./])/.test(path.slice(start.length)));
    if (inPlugin) lines.push(`${path} ${blob}`);
    else if (atomized && TEST_FILE.test(path)) lines.push(path);
  }
  return digestOf(lines.sort());
}
