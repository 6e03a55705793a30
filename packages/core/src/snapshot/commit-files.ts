import type { FileEntry } from '../model/snapshot';
import { isToolOutput, modeOf } from './entries';
import { git, records } from './git';

/** The files of a commit that lie under `root`. */
export async function listCommit(root: string, commit: string): Promise<Map<string, FileEntry>> {
  const files = new Map<string, FileEntry>();
  // Each record is `<mode> <type> <id>\t<path>`.
  for (const record of records(await git(root, ['ls-tree', '-r', '-z', commit]))) {
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    if (isToolOutput(path)) continue;
    files.set(path, {
      blob: record.slice(record.indexOf(' ', 7) + 1, tab),
      mode: modeOf(record.slice(0, 6)),
    });
  }
  return files;
}
