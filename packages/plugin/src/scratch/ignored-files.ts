import { accessSync, constants, existsSync, lstatSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { git, records } from '@nx-impact/core/snapshot';
import { copyPaths, linkToOriginal, type Relocation } from './copy';
import { lendPackages } from './installed-packages';

/** What tools keep for themselves or report. No test needs it, and it can be huge. */
const DISPOSABLE = [
  /(^|\/)\.nx\/(cache|workspace-data)$/,
  /(^|\/)(\.(angular|cache|turbo|gradle|pytest_cache|mypy_cache|ruff_cache)|__pycache__)$/,
  /(^|\/)(coverage|playwright-report|test-results)$/,
  /\.tsbuildinfo$/,
];
const BUILD_OUTPUT = /(^|\/)(dist|build|out|out-tsc|lib|esm|cjs|target|\.next|\.output)$/;
/** A file of this size is data. */
const MAX_COPIED_BYTES = 16 * 2 ** 20;

/**
 * Gives a scratch checkout what git ignores and tests need: packages, `.env` files and generated code.
 * `repositories` are the top and its submodules. What was built from one of the `differing` files is left out.
 */
export async function lendIgnoredFiles(
  relocation: Relocation,
  repositories: readonly string[],
  differing: readonly string[],
): Promise<void> {
  const { from, to } = relocation;
  const packageFolders: string[] = [];
  const differingStems = new Set(differing.map(stemOf));

  function isBuiltFromDifferingCode(path: string, stats: Stats): boolean {
    if (!stats.isDirectory()) return /\.([cm]?js|d\.[cm]?ts)$/.test(path) && differingStems.has(stemOf(path));
    const owner = posix.dirname(path);
    return BUILD_OUTPUT.test(path) && differing.some((file) => owner === '.' || file.startsWith(`${owner}/`));
  }

  function isDealtWith(path: string, stats: Stats): boolean {
    const source = join(from, path);
    if (!isReadable(source) || DISPOSABLE.some((pattern) => pattern.test(path))) return true;
    if (posix.basename(path) === 'node_modules') {
      packageFolders.push(path);
      return true;
    }
    // The commit has a file of its own there.
    const existing = lstatSync(join(to, path), { throwIfNoEntry: false });
    if (existing) return !(existing.isDirectory() && stats.isDirectory());
    // Another repository, such as a worktree, and a Python environment, which names its own path.
    const isImmovable =
      stats.isDirectory() && ['.git', 'pyvenv.cfg'].some((name) => existsSync(join(source, name)));
    if (!isImmovable && stats.size <= MAX_COPIED_BYTES) return isBuiltFromDifferingCode(path, stats);
    linkToOriginal(relocation, path);
    return true;
  }

  const listed = await Promise.all(repositories.map((repository) => listIgnored(from, repository)));
  // The commit may lack a project that the working tree has.
  const placeable = listed.flat().filter((path) => existsSync(join(to, posix.dirname(path))));
  await copyPaths(relocation, placeable, isDealtWith);
  await lendPackages(relocation, packageFolders);
}

/** Only the outermost paths. */
async function listIgnored(top: string, repository: string): Promise<string[]> {
  const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
  const outermost: string[] = [];
  for (const path of records(await git(join(top, repository), args))) {
    const previous = outermost.at(-1);
    if (!previous?.endsWith('/') || !path.startsWith(previous)) outermost.push(path);
  }
  return outermost.map((path) => posix.join(repository, path.replace(/\/$/, '')));
}

function stemOf(path: string): string {
  return path.replace(/(\.d)?\.\w+$/, '');
}

/** A database's container often leaves a folder that only root can read. No test reads it either. */
function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
