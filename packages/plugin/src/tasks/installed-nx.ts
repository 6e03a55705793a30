import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { UserError } from '@nx-impact/core/model';

/** From here, Node finds the installation of Nx's wrapper script first, and then the workspace's. */
export function requireInstalled(root: string): NodeJS.Require {
  return createRequire(join(root, '.nx', 'installation', 'index.js'));
}

/** The script behind the workspace's `nx` command. */
export function nxScript(root: string): string {
  const installed = requireInstalled(root);
  try {
    return join(dirname(installed.resolve('nx/package.json')), installed('nx/package.json').bin.nx);
  } catch {
    throw new UserError(`Nx is not installed in ${root}: install the workspace's dependencies first.`);
  }
}

export function nxMajorVersion(root: string): number {
  return parseInt(requireInstalled(root)('nx/package.json').version);
}
