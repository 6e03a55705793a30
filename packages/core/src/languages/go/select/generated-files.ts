import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { memoise } from '../../../model/memoise';
import type { Comparison } from '../../../model/snapshot';
import { hasIgnoredName } from '../constraints';

/** The Go files in a folder that no revision holds. They are generated, and compiled with the package all the same. */
export type GeneratedFiles = (folder: string) => readonly string[];

export function generatedFileFinder({ base, head }: Comparison): GeneratedFiles {
  return memoise((folder: string) => {
    const onDisk = join(head.root, folder);
    const files = existsSync(onDisk) ? readdirSync(onDisk).map((name) => posix.join(folder, name)) : [];
    return files.filter(
      (file) =>
        file.endsWith('.go') && !hasIgnoredName(file) && !head.files.has(file) && !base.files.has(file),
    );
  });
}
