import { realpathSync, rmSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { generatedFromChanges, writtenPackages } from '@nx-impact/core/packages';
import { matcher } from '@nx-impact/core/globs';
import type { Workspace } from '@nx-impact/core/model';
import { changesBetween, git, openSnapshot, records } from '@nx-impact/core/snapshot';
import { detachPackages, isAmong } from './written-packages';

/** A script names these without having written them. */
const NEVER_GENERATED = /(^|\/)(\.env[^/]*$|\.?venv$|node_modules\/|\.nx\/)/;

/**
 * Makes the generated code in a scratch checkout its own. What the user's checkout at `root` has generated from files
 * that the commit has otherwise could carry a broken commit. So it is taken out, for a task to generate it again.
 * `workspace` is the scratch checkout's. Returns the differing files for which something was taken out.
 */
export async function separateGeneratedCode(
  root: string,
  commit: string,
  workspace: Workspace,
): Promise<string[]> {
  const [base, head] = await Promise.all([openSnapshot(root, commit), openSnapshot(root)]);
  const inCheckout = { ...workspace, root };
  const stale = await generatedFromChanges({ base, head, changes: changesBetween(base, head) }, inCheckout);
  const written = new Set([
    ...(await writtenPackages(head, inCheckout)),
    // A generator that only the commit has is among these.
    ...(await writtenPackages(base, inCheckout)),
    ...stale.flatMap(({ packages }) => packages),
  ]);
  const top = realpathSync.native((await git(workspace.root, ['rev-parse', '--show-toplevel'])).trim());
  const packages = await detachPackages(top, written);
  if (stale.length === 0) return [];

  // Git follows no link, so none of these lies in the user's checkout.
  const ignored = records(
    await git(workspace.root, ['ls-files', '--others', '--ignored', '--exclude-standard', '-z']),
  );
  const folder = relative(top, workspace.root).replaceAll(sep, '/');
  const causes = stale.flatMap(({ cause, packages: names, paths, packagePaths = [] }) => {
    const isOutput = matcher(paths.map((path) => (path === '.' ? '**' : path)));
    const isInPackage = matcher([
      ...paths.filter((path) => /node_modules\/[^*]/.test(path)),
      ...packagePaths.map((path) => `**/${path}`),
    ]);
    const files = ignored.filter(
      (path) => isInPackage(path) || (isOutput(path) && !NEVER_GENERATED.test(path)),
    );
    const generatedNames = new Set(names);
    const outputs = [
      ...packages.filter((path) => isAmong(generatedNames, path)),
      ...files.map((path) => posix.join(folder, path)),
    ];
    for (const path of outputs) rmSync(join(top, path), { recursive: true, force: true });
    return outputs.length > 0 ? [cause.file] : [];
  });
  return [...new Set(causes)];
}
