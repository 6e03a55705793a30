import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model/test-target';
import { matcher } from '@nx-impact/core/select/globs';
import { expandInputs } from '../wiring';

/** Whether a file of `owner`, which is the task's project or one that it depends on, is surely an input of the task. */
export type InputTest = (task: TargetId, owner: string, file: string) => boolean;

/** From Nx 24, `affected` starts a task only if one of its inputs changed. A form that is not read here counts for nothing. */
export function inputsOf(graph: ProjectGraph, nxJson: NxJsonConfiguration): InputTest {
  const tests = new Map<string, (file: string) => boolean>();
  return ({ project, target }, owner, file) => {
    const inputs = graph.nodes[project]!.data.targets![target]!.inputs ?? ['default', '^default'];
    const names = inputs
      .filter((input) => typeof input === 'string')
      .filter((input) => input.startsWith('^') === (owner !== project))
      .map((input) => input.replace(/^\^/, ''));
    const key = JSON.stringify([owner, names]);
    if (!tests.has(key)) {
      const { data } = graph.nodes[owner]!;
      const globs = expandInputs(nxJson, data, names)
        .flatMap((input) => (typeof input === 'string' ? input : 'fileset' in input ? input.fileset : []))
        .map((glob) => (glob === 'default' ? '{projectRoot}/**/*' : glob));
      tests.set(key, matcher(globs.map((glob) => fromRoot(glob, data.root))));
    }
    return tests.get(key)!(file);
  };
}

function fromRoot(glob: string, projectRoot: string): string {
  const root = projectRoot === '.' ? '' : `${projectRoot}/`;
  return glob.replace('{workspaceRoot}/', '').replace('{projectRoot}/', () => root);
}
