import type { SelectRequest, SelectResult } from '../../../model/language';
import type { UntrackedChanges } from '../../../model/packages';
import type { Snapshot } from '../../../model/snapshot';
import { findManifests } from '../../tree-sitter/select/manifests';
import { memoise } from '../../../model/memoise';
import { fieldsOf, keyOf, type Part, type PartGraph } from '../../tree-sitter/select/program';
import { compareWalks } from '../../tree-sitter/select/select';
import { generatedFileFinder, type GeneratedFiles } from './generated-files';
import { loadPackages } from './packages';
import { createParts } from './parts';

const MANIFEST = /(^|\/)(go\.(mod|sum|work|work\.sum)|vendor\/.*)$/;

export function select(request: SelectRequest, untracked: UntrackedChanges): Promise<SelectResult> {
  const { members } = request.workspace.options;
  const generatedIn = generatedFileFinder(request.comparison);
  return compareWalks(request, untracked, '.go', (snapshot) => openProgram(snapshot, members, generatedIn));
}

async function openProgram(
  snapshot: Snapshot,
  members: boolean,
  generatedIn: GeneratedFiles,
): Promise<PartGraph> {
  const packages = await loadPackages(snapshot);
  const parts: Record<string, (first: string, second: string) => Part> = {
    ...createParts(snapshot, packages, members, generatedIn),
    manifests: findManifests(snapshot, MANIFEST),
  };
  return {
    rootOf: (test, { cwd }) => keyOf('test', test, cwd),
    part: memoise((key: string) => {
      const [kind, first, second] = fieldsOf(key);
      return parts[kind!]!(first!, second!);
    }),
    // Nothing can import a command, but a library may build and run it.
    explains: (path) =>
      path.endsWith('.go') &&
      !/(^|\/)testdata\//.test(path) &&
      !packages.isIgnored(path) &&
      (path.endsWith('_test.go') || !packages.isCommand(path)),
    tokensOf: (path) => packages.behaviourOf(path)?.tokens ?? snapshot.files.get(path)?.blob,
  };
}
