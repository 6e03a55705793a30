import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import { foldersAbove } from '../../tree-sitter/select/manifests';

const ENVIRONMENT_FILES = [
  '.python-version',
  'uv.lock',
  'poetry.lock',
  'pdm.lock',
  'pixi.lock',
  'Pipfile.lock',
];

/** Differs between folders whose tests may run under different versions of Python, which accept different syntax. */
export function interpreterOf(snapshot: Snapshot, cwd: string): string {
  const folders = [...foldersAbove(cwd), cwd];
  const pins = folders
    .flatMap((folder) => ENVIRONMENT_FILES.map((name) => posix.join(folder, name)))
    .filter((file) => snapshot.files.has(file));
  const ranges = folders.flatMap(
    (folder) =>
      snapshot.read(posix.join(folder, 'pyproject.toml'))?.match(/^(requires-)?python\s*=.*/gm) ?? [],
  );
  return [...pins, ...ranges].join('\n');
}
