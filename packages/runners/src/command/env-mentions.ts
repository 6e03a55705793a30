import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '@nx-impact/core/model';

/** Nx loads such files as `.env`, `.env.test` and `.test.env`. */
const ENV_FILE = /\.env(\.|$)/;

interface EnvFiles {
  readonly root: string;
  readonly projectRoots: readonly string[];
  /** The files that targets load by name. */
  readonly named: readonly string[];
}

/** Whether a variable occurs in a named file, or in one that Nx finds in the workspace's root or in a project's. */
export function isInEnvFiles(name: string, { root, projectRoots, named }: EnvFiles): boolean {
  const beside = ['.', ...projectRoots].flatMap((folder) => {
    const files = attempt(() => readdirSync(join(root, folder))) ?? [];
    return files.filter((file) => ENV_FILE.test(file)).map((file) => join(folder, file));
  });
  return isInFiles(name, root, [...named, ...beside]);
}

export function isInFiles(name: string, root: string, files: readonly string[]): boolean {
  // A secrets manager may serve such a file as a pipe, which a read would drain or wait on.
  const mentions = (file: string) => statSync(file).isFile() && readFileSync(file, 'utf8').includes(name);
  return files.some((file) => attempt(() => mentions(resolve(root, file))));
}
