import { documentCache } from '@nx-impact/core/cache';
import type { Snapshot, Workspace } from '@nx-impact/core/model';
import { pluginFiles } from '@nx-impact/core/select';
import { askNx } from './ask-nx';
import { configurationKey, furtherKey, type FurtherInputs } from './configuration-key';

interface Entry extends FurtherInputs {
  readonly workspace: Workspace;
  readonly furtherKey: string;
  /** Every file when Nx was asked, and the start of each one's blob id, joined. */
  readonly paths: readonly string[];
  readonly blobs: string;
}

const ENTRIES = 8;
const MAX_EDITED_FILES = 300;
const BLOB_PREFIX = 12;

/** Nx's view of the working tree. Nx is asked only when its configuration has changed, or many files have. */
export async function loadWorkspace(workingTree: Snapshot): Promise<Workspace> {
  const { root, files } = workingTree;
  const cache = documentCache<Entry>(root, 'workspace', ENTRIES);
  const key = configurationKey(workingTree);
  const entry = cache.read(key);
  if (entry && entry.furtherKey === furtherKey(workingTree, entry)) {
    const editedSinceComputed = editedSince(entry, workingTree);
    if (editedSinceComputed.length <= MAX_EDITED_FILES)
      return { ...entry.workspace, root, editedSinceComputed };
  }

  const { observeDisturbance } = await import('@nx-impact/core/cache');
  const { answer, disturbance } = await observeDisturbance(workingTree, () => askNx(root));
  const { workspace } = answer;
  const pluginPaths = [...answer.pluginPaths, ...(await pluginFiles(workingTree, workspace))];
  if (disturbance.touchesAnything()) return { ...workspace, root };

  const atomized = workspace.projects.some(({ targets }) =>
    Object.values(targets).some((target) => target.nonAtomizedTarget),
  );
  cache.write(key, {
    workspace,
    pluginPaths,
    atomized,
    furtherKey: furtherKey(workingTree, { pluginPaths, atomized }),
    paths: [...files.keys()],
    blobs: Array.from(files.values(), ({ blob }) => blob.slice(0, BLOB_PREFIX).padEnd(BLOB_PREFIX)).join(''),
  });
  return { ...workspace, root };
}

function editedSince({ paths, blobs }: Entry, { files }: Snapshot): string[] {
  const edited: string[] = [];
  let positions: Map<string, number> | undefined;
  let next = 0;
  for (const [path, { blob }] of files) {
    // Snapshots list their files in much the same order, so the map is seldom needed.
    const at = paths[next] === path ? next : (positions ??= new Map(paths.map((p, i) => [p, i]))).get(path);
    if (at === undefined || !blobs.startsWith(blob.slice(0, BLOB_PREFIX), at * BLOB_PREFIX))
      edited.push(path);
    if (at !== undefined) next = at + 1;
  }
  return edited.sort();
}
