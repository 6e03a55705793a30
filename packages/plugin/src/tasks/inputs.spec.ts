import type { ProjectGraph, TargetConfiguration } from '@nx/devkit';
import { projectFinder } from '@nx-impact/core/model/workspace';
import { createRepository } from '@nx-impact/testing/repository';
import { sketchProject } from '@nx-impact/testing/sketch';
import { hiddenFromNx, inputsOf } from './inputs';

const namedInputs = { production: ['default', '!{projectRoot}/**/?(*.)+(spec|test).[jt]s?(x)?(.snap)'] };
const { root } = createRepository({ '.nxignore': 'hidden\r\n' }, { borrowModules: false });

test.each<[TargetConfiguration['inputs'], string, boolean]>([
  [undefined, 'app/a.ts', true],
  [undefined, 'lib/a.spec.ts', true],
  [undefined, 'app/nested/a.ts', false],
  [undefined, 'app/hidden/a.ts', false],
  [undefined, 'data/a.sql', false],
  [['default', '^production'], 'app/a.spec.ts', true],
  [['default', '^production'], 'lib/a.ts', true],
  [['default', '^production'], 'lib/shared.spec.ts', false],
  [['default'], 'lib/a.ts', false],
  [['default', '!{projectRoot}/fixtures'], 'app/fixtures/a.json', false],
  [['{projectRoot}/src/**', '^default'], 'app/fixture.json', false],
  [[{ fileset: '{workspaceRoot}/data/*' }], 'data/a.sql', true],
])('with the inputs %j, whether %s is surely an input of app:test is %s', (inputs, file, expected) => {
  const nodes = {
    app: { name: 'app', data: { root: 'app', targets: { test: { inputs } } } },
    'app/nested': { name: 'app/nested', data: { root: 'app/nested' } },
    lib: { name: 'lib', data: { root: 'lib' } },
  };
  const graph = { nodes, dependencies: { app: [{ target: 'lib' }] } } as unknown as ProjectGraph;
  const ownerOf = projectFinder(['app', 'app/nested', 'lib'].map((name) => sketchProject(name)));
  const isInput = inputsOf(graph, { namedInputs }, { isHidden: hiddenFromNx(root), ownerOf });
  expect(isInput({ project: 'app', target: 'test' }, file)).toBe(expected);
});
