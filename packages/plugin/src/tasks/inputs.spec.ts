import type { ProjectGraph, TargetConfiguration } from '@nx/devkit';
import { inputsOf } from './inputs';

const namedInputs = { production: ['default', '!{projectRoot}/**/?(*.)+(spec|test).[jt]s?(x)?(.snap)'] };

test.each<[TargetConfiguration['inputs'], string, boolean]>([
  [undefined, 'app/a.ts', true],
  [undefined, 'lib/a.spec.ts', true],
  [['default', '^production'], 'app/a.spec.ts', true],
  [['default', '^production'], 'lib/a.ts', true],
  [['default', '^production'], 'lib/shared.spec.ts', false],
  [['default'], 'lib/a.ts', false],
  [['{projectRoot}/src/**', '^default'], 'app/fixture.json', false],
])('with the inputs %j, whether a change to %s surely starts app:test is %s', (inputs, file, expected) => {
  const nodes = {
    app: { data: { root: 'app', targets: { test: { inputs } } } },
    lib: { data: { root: 'lib' } },
  };
  const isInput = inputsOf({ nodes } as unknown as ProjectGraph, { namedInputs });
  expect(isInput({ project: 'app', target: 'test' }, file.split('/')[0]!, file)).toBe(expected);
});
