// The generated code that lies in a checkout, for those who lend it to a copy of that checkout.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { Workspace } from '../model/workspace';
import { diffLockfiles } from '../packages/locked';
import { ProjectGraph } from '../select/project-graph';
import { type GeneratorRequest, packageAt, type Regeneration, strayPackages } from './generator';
import { installScriptRegenerations } from './install-scripts';
import { prismaRegenerations } from './prisma';
import { changedOutputs, packagesNamedByTasks } from './task-outputs';
import { fixedPartOf } from './tasks';

/** The names and scopes in `node_modules` that some generator may write to. */
export async function writtenPackages(checkout: Snapshot, workspace: Workspace): Promise<Set<string>> {
  // With every definition declared as changed, each generator tells what it writes.
  const definitions = [...checkout.files.keys()].filter((path) =>
    /(^|\/)package\.json$|\.prisma$/.test(path),
  );
  const changes = definitions.map((path) => ({ path, kind: 'declared' as const }));
  const comparison = { base: checkout, head: checkout, changes };
  const locked = await diffLockfiles({ ...comparison, changes: [] }, undefined);
  const scripted = await scriptedRegenerations({ comparison, workspace, locked });

  const targets = workspace.projects.flatMap((project) => Object.values(project.targets));
  const outputs = targets.flatMap((target) => target.outputs ?? []);
  return new Set([
    ...scripted.flatMap(({ packages }) => packages),
    ...outputs.flatMap((path) => packageAt(path) ?? []),
    ...(await packagesNamedByTasks(checkout, workspace)),
    ...unpublishedPackages(checkout, workspace),
  ]);
}

/**
 * What the checkout, which is the comparison's head, may have generated from files that the base has otherwise.
 * Its packages are only those that are generated as a whole, and its paths may be globs.
 */
export async function generatedFromChanges(
  comparison: Comparison,
  workspace: Workspace,
): Promise<Regeneration[]> {
  if (comparison.changes.length === 0) return [];
  const { head } = comparison;
  const request = { comparison, workspace, locked: await diffLockfiles(comparison, undefined) };
  const isOnDisk = (output: string) => existsSync(join(head.root, fixedPartOf(output)));
  const ofTasks = await changedOutputs(request, new ProjectGraph(workspace.projects), isOnDisk);
  const scripted = (await scriptedRegenerations(request)).filter(({ isDoubt }) => !isDoubt);

  const unpublished = new Set(unpublishedPackages(head, workspace));
  // No registry accepts a name that starts with a dot.
  const isGenerated = (name: string) => name.startsWith('.') || unpublished.has(name);
  return [...scripted, ...ofTasks].map((each) => ({ ...each, packages: each.packages.filter(isGenerated) }));
}

async function scriptedRegenerations(request: GeneratorRequest): Promise<Regeneration[]> {
  return [...(await prismaRegenerations(request)), ...(await installScriptRegenerations(request))];
}

function unpublishedPackages(checkout: Snapshot, { projects }: Workspace): string[] {
  const folders = projects.map(({ root }) => root);
  return strayPackages(checkout, folders);
}
