import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { git, outputOf, program } from './commands';

const product = dirname(require.resolve('nx-impact/package.json'));
const NOT_BORROWED = /^(\.cache|\.vite.*|nx-impact)$/;

/** A folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'nx-impact-benchmark-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A clone that borrows the checkout's objects and packages, so that the checkout itself is only read. */
export function scratchClone(
  checkout: string,
  leaveOut: readonly string[] = [],
  packages: CloneOptions['packages'] = 'links',
): string {
  const root = scratchFolder();
  cloneInto(root, checkout, { leaveOut, packages });
  return root;
}

interface CloneOptions {
  readonly leaveOut: readonly string[];
  /** With hard links the packages lie inside the clone, which the recorder needs to see what a test uses of them. */
  readonly packages: 'links' | 'hard-links';
}

export function cloneInto(root: string, checkout: string, { leaveOut, packages }: CloneOptions): void {
  git(root, 'clone', '--quiet', '--shared', '--no-checkout', resolve(checkout), '.');
  if (leaveOut.length > 0)
    git(root, 'sparse-checkout', 'set', '--no-cone', '/*', ...leaveOut.map((path) => `!/${path}`));
  git(root, 'checkout', '--quiet', '--force', '--detach', 'HEAD');
  const manifests = git(root, 'ls-files', '-z', '--', ':(glob)**/package.json').split('\0');
  for (const manifest of manifests.filter(Boolean)) {
    const modules = join(dirname(manifest), 'node_modules');
    const take = packages === 'links' ? borrow : hardLink;
    if (existsSync(join(checkout, modules))) take(realpathSync(join(checkout, modules)), join(root, modules));
  }
  install(root);
}

function hardLink(from: string, to: string): void {
  const names = readdirSync(from).filter((name) => !NOT_BORROWED.test(name));
  mkdirSync(to);
  if (names.length > 0) execFileSync('cp', ['-al', '--', ...names, to], { cwd: from });
}

/** Gives a generated workspace this repository's Nx and Jest. */
export function lendPackages(root: string): void {
  borrow(realpathSync(join(product, 'node_modules')), join(root, 'node_modules'));
  install(root);
}

/** Links each package. A link is copied as it is, so one to a workspace package leads into the clone. */
function borrow(from: string, to: string) {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    if (NOT_BORROWED.test(entry.name)) continue;
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else if (entry.name.startsWith('@')) borrow(source, target);
    else symlinkSync(source, target);
  }
}

/** Lays out the built package as an install would: with its own dependencies, and the workspace's Nx. */
function install(root: string) {
  const { files, dependencies } = require('nx-impact/package.json');
  const installed = join(root, 'node_modules/nx-impact');
  for (const path of ['package.json', ...files.filter((each: string) => !each.startsWith('!'))])
    cpSync(join(product, path), join(installed, path), { recursive: true });
  for (const name of Object.keys(dependencies)) {
    const target = join(installed, 'node_modules', name);
    mkdirSync(dirname(target), { recursive: true });
    const source = realpathSync(join(product, 'node_modules', name));
    if (name !== '@nx/devkit') symlinkSync(source, target);
    else if (!existsSync(join(root, 'node_modules', name))) copyWithDependencies(source, target);
  }
  writeFileSync(join(root, '.git/info/exclude'), 'node_modules\n.nx\n');
}

/** A copy finds the workspace's Nx, where a link would find this repository's. */
function copyWithDependencies(source: string, target: string) {
  cpSync(source, target, { recursive: true });
  for (const name of Object.keys(require(join(source, 'package.json')).dependencies)) {
    const link = join(target, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(join(product, 'node_modules', name), link);
  }
}

/** Runs the `init` generator and commits what it wrote. */
export async function adopt(root: string): Promise<void> {
  await outputOf(root, program(root, 'nx', 'generate', 'nx-impact:init', '--no-interactive'));
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message', 'Adopt nx-impact');
}

export function clearCaches(root: string): void {
  for (const name of ['impact', 'cache', 'workspace-data']) {
    rmSync(join(root, '.nx', name), { recursive: true, force: true });
  }
}
