import { UserError, type Workspace } from '@nx-impact/core/model';

/** A misspelt name would select nothing, and so pass. */
export function refuseUnknownTargets({ projects }: Workspace, names: readonly string[] = []): void {
  const unknown = names.find((name) => !projects.some(({ targets }) => Object.hasOwn(targets, name)));
  if (unknown !== undefined)
    throw new UserError(`No project has a target named "${unknown}": check the name, or leave out --target.`);
}
