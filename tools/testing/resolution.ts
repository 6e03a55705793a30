import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createResolvers, tsconfigView } from '@nx-impact/core/languages/javascript/resolve/resolver';
import type { Resolution, ResolutionSettings } from '@nx-impact/core/model/resolution';
import type { Workspace } from '@nx-impact/core/model/workspace';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { createRepository, type Files } from './repository';

export function describeResolution(resolution: Resolution) {
  if (resolution.kind === 'file')
    return resolution.path + (resolution.builtBy ? ` by ${resolution.builtBy}` : '');
  if (resolution.kind === 'unresolved') return 'unresolved';
  return `${resolution.kind} ${resolution.kind === 'generated' ? resolution.path : resolution.name}`;
}

export interface Case {
  files: Files;
  links?: Record<string, string>;
  /** Applied to the working tree. The answers are then the commit's. */
  later?: Files;
  settings?: Partial<ResolutionSettings>;
  projects?: unknown[];
  from?: string;
  style?: 'import' | 'require';
  borrowModules?: boolean;
  resolves: Record<string, string>;
}

export function link(root: string, path: string, target: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  rmSync(join(root, path), { force: true });
  symlinkSync(target, join(root, path));
}

export async function check({
  files,
  links = {},
  later,
  projects = [],
  from = 'app/main.ts',
  ...rest
}: Case) {
  const { root, commit, write } = createRepository(files, { borrowModules: rest.borrowModules ?? false });
  for (const [path, target] of Object.entries(links)) link(root, path, target);
  const revision = commit();
  write(later ?? {});
  const workingTree = await openSnapshot(root);
  const snapshot = later ? await openSnapshot(root, revision) : workingTree;
  const resolvers = await createResolvers(snapshot, { root, projects } as Workspace, workingTree);
  const resolve = resolvers({ ...tsconfigView, ...rest.settings });
  const answer = (specifier: string) => describeResolution(resolve(from, specifier, rest.style ?? 'import'));
  expect(Object.fromEntries(Object.keys(rest.resolves).map((key) => [key, answer(key)]))).toEqual(
    rest.resolves,
  );
}
