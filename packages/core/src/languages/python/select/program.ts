import { posix } from 'node:path';
import type { SelectRequest, SelectResult } from '../../../model/language';
import type { UntrackedChanges } from '../../../model/packages';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { loadSources } from '../../tree-sitter/load';
import { findManifests } from '../../tree-sitter/select/manifests';
import { memoise } from '../../../model/memoise';
import { fieldsOf, keyOf, type Part, type PartGraph } from '../../tree-sitter/select/program';
import { compareWalks } from '../../tree-sitter/select/select';
import { findSourceRoots, modulePathOf } from '../source-roots';
import type { Behaviour } from './behaviour';
import { interpreterOf } from './interpreter';
import { libraryHooksAmong } from './library-hooks';
import { moduleParts } from './module-parts';
import { createNames } from './names';
import { findNamesakes } from './namesakes';
import { findRegistration } from './registration';
import { createSession } from './session';
import { loadsOfTest } from './sure-loads';
import { unitParts } from './unit-parts';

const MANIFEST =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm|pixi|Pipfile)\.lock|pylock[^/]*\.toml|Pipfile|(uv|hatch|pixi|poetry|pdm)\.toml|\.python-version|environment\.ya?ml|conda-lock\.yml|requirements\/[^/]+|[^/]*(requirements|constraints)[^/]*\.(txt|in|lock|pip))$/;
const PYTEST_FILE = /(^|\/)(test_[^/]*|conftest|[^/]*_test)\.py$/;

export const select = (request: SelectRequest, untracked: UntrackedChanges): Promise<SelectResult> =>
  compareWalks(request, untracked, '.py', (snapshot) => openProgram(snapshot, request.workspace));

async function openProgram(snapshot: Snapshot, workspace: Workspace): Promise<PartGraph> {
  const { files } = await loadSources<Behaviour>(snapshot, ['.py']);
  const behaviourOf = (file: string) => files.get(file)?.behaviour;
  const roots = findSourceRoots(snapshot, workspace);
  const names = createNames(behaviourOf, roots);
  const registration = findRegistration(names, workspace.options.deferringWrappers);
  const session = createSession(snapshot, [...files.keys()], names, registration, behaviourOf);
  const context = {
    snapshot,
    behaviourOf,
    roots,
    names,
    registration,
    session,
    members: workspace.options.members,
  };
  const [modules, units] = [moduleParts(context), unitParts(context)];
  const parts: Record<string, (first: string, second: string, ...rest: string[]) => Part> = {
    ...modules,
    ...units,
    manifests: findManifests(snapshot, MANIFEST),
    test: (file, cwd, ...plugins) => ({
      ...session.test(file, cwd, plugins),
      surelyLoads: loadsOfTest(context, file),
    }),
    path: (pattern) => ({
      kind: 'reads',
      note: 'looks at a path',
      files: [],
      fingerprint: '',
      uses: [],
      reads: [pattern],
    }),
    'all-modules': () => {
      const sources = [...snapshot.files.keys()].filter(
        (file) => file.endsWith('.py') && !PYTEST_FILE.test(file),
      );
      const loads = sources.map((file) => keyOf('load', modulePathOf(file)));
      const uses = [...loads, ...libraryHooksAmong(sources, snapshot, behaviourOf)];
      return { kind: 'loads', note: 'may import any module', files: [], fingerprint: '', uses };
    },
    shared: (file) => session.shared(file, false),
    hooks: (file) => session.shared(file, true),
  };

  let imported: Set<string | undefined> | undefined;
  const findImported = () =>
    [...files].flatMap(([file, { imports }]) =>
      imports.flatMap(({ specifier, path }) =>
        roots
          .find(file, specifier)
          .paths.flatMap((module) => [module, posix.join(module, ...path)].map(roots.fileOf)),
      ),
    );
  return {
    rootOf: (test, { cwd, setupFiles }) => keyOf('test', test, cwd, ...setupFiles),
    part: memoise((key: string) => {
      const [kind, first, second, ...rest] = fieldsOf(key);
      return parts[kind!]!(first!, second!, ...rest);
    }),
    // A module that nothing imports may still be found by a library, or run as a script.
    explains: (path) =>
      path.endsWith('.py') && (PYTEST_FILE.test(path) || (imported ??= new Set(findImported())).has(path)),
    allModules: keyOf('all-modules'),
    wayOf: ({ cwd }) => interpreterOf(snapshot, cwd),
    clashesIn: ({ tests }) => findNamesakes(snapshot, tests),
    tokensOf: (path) => behaviourOf(path)?.tokens ?? snapshot.files.get(path)?.blob,
  };
}
