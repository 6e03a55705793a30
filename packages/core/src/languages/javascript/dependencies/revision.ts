import type { Snapshot } from '../../../model/snapshot';
import type { Suite } from '../../../model/test-target';
import { projectFinder, type Workspace } from '../../../model/workspace';
import { Program } from '../exports/program';
import type { Libraries } from '../libraries/libraries';
import { createResolvers } from '../resolve/resolver';
import { CompiledInFiles } from './compiled-in-files';
import { LoadedFacts } from './loaded-facts';
import { NamedFiles } from './named-files';
import type { PathIndex } from './path-index';
import type { GraphSettings, View } from './view';

/** Among a runner's packages, those that tests import for assertions and mocks. */
export function isTestLibrary(name: string): boolean {
  return /jest|vitest/.test(name);
}

/** What a revision is read in the light of. It is the same for both sides of a comparison. */
export interface Surroundings {
  readonly workspace: Workspace;
  readonly suites: readonly Pick<Suite, 'cwd' | 'packages'>[];
  /** The files whose bytes are linked where code names them. */
  readonly watched: PathIndex;
  /** Where ignored files can be seen, if they can. */
  readonly workingTree: Snapshot | undefined;
  readonly libraries: Libraries;
  /** For a record, which shows the paths that a test used as it ran. */
  readonly pathsAreObserved?: boolean;
}

export interface Revision {
  readonly facts: LoadedFacts;
  viewUnder(settings: GraphSettings): View;
}

export async function openRevision(snapshot: Snapshot, surroundings: Surroundings): Promise<Revision> {
  const { workspace, suites, watched, workingTree, libraries } = surroundings;
  const resolvers = await createResolvers(snapshot, workspace, workingTree);
  const facts = new LoadedFacts(snapshot);
  const projectOf = projectFinder(workspace.projects);
  const projectRootOf = (file: string): string => projectOf(file)?.root ?? '.';
  const Files = surroundings.pathsAreObserved ? CompiledInFiles : NamedFiles;
  const files = new Files(snapshot, watched, projectRootOf, workingFoldersOf(suites), workingTree);
  const runnerPackages = new Set(suites.flatMap(({ packages }) => packages).filter(isTestLibrary));
  return {
    facts,
    viewUnder(settings) {
      const program = new Program(facts.factsOf, resolvers(settings.resolution));
      return { program, files, libraries, settings, options: workspace.options, runnerPackages };
    },
  };
}

export function workingFoldersOf(suites: readonly Pick<Suite, 'cwd'>[]): string[] {
  return [...new Set(suites.map(({ cwd }) => cwd))];
}
