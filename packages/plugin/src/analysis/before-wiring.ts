import { spawnSync } from 'node:child_process';
import { bundlePath, type Snapshot, type TestTarget } from '@nx-impact/core/model';
import type { ConfigEdits } from '@nx-impact/runners/wiring';
import type { ConfigRequest } from '../generators/runner-configs';

/**
 * The working tree, with the head's version of each runner config that differs from it only by what `init` added.
 * That changes no setting, so the runners' answers also hold for commits from before `init`.
 */
export function withoutWiring(
  workingTree: Snapshot,
  head: Snapshot,
  targets: readonly TestTarget[],
): Snapshot {
  const suites = targets.flatMap((target) => (target.kind === 'narrowable' ? target.suites : []));
  const wired = [...new Set(suites.flatMap(({ configFiles }) => configFiles))]
    .filter((file) => head.files.get(file)?.blob !== workingTree.files.get(file)?.blob)
    .filter((file) => workingTree.read(file)?.includes('nx-impact/'));
  if (wired.length === 0) return workingTree;

  const unwired = unwiredTexts(workingTree.root);
  const files = new Map(workingTree.files);
  for (const file of wired) {
    const entry = head.files.get(file);
    if (!entry && unwired[file] === null) files.delete(file);
    else if (entry && unwired[file]?.replace(/^\uFEFF/, '') === head.read(file)) files.set(file, entry);
  }
  const isReplaced = (path: string): boolean => files.get(path) !== workingTree.files.get(path);
  const readAll = (paths: readonly string[]): ReadonlyMap<string, string> =>
    new Map([
      ...workingTree.readAll(paths.filter((path) => !isReplaced(path))),
      ...head.readAll(paths.filter(isReplaced)),
    ]);
  return { ...workingTree, files, readAll, read: (path) => readAll([path]).get(path) };
}

/** The parser runs in a child, as it may crash. Without an answer, the configs still count as different. */
function unwiredTexts(root: string): ConfigEdits['edits'] {
  const request: ConfigRequest = { kind: 'unwire' };
  const options = {
    cwd: root,
    input: JSON.stringify(request),
    encoding: 'utf8',
    maxBuffer: Infinity,
  } as const;
  const { status, stdout } = spawnSync(process.execPath, [bundlePath('config-worker')], options);
  return status === 0 ? (JSON.parse(stdout) as ConfigEdits).edits : {};
}
