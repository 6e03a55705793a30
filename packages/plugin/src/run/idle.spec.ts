import { projectRoot } from '@nx-impact/testing/repository';
import { standInsFor } from './idle';
import { prerequisiteFinder } from './prerequisites';

const E2E = { project: 'shop', target: 'e2e' };

function standIns(targets) {
  const projects = [{ name: 'shop', root: 'shop', tags: [], dependencies: [], targets }];
  const prerequisitesOf = prerequisiteFinder([E2E], projects, {
    configuration: undefined,
    root: projectRoot,
  });
  const affected = { prerequisitesOf, mayStartAlone: () => true };
  return standInsFor([E2E], { started: [], narrowable: [E2E] }, affected).map(({ target }) => target);
}

test('a target with nothing to run starts no server, but the build that the server waits for', () => {
  const e2e = { prerequisites: ['preview'] };

  expect(standIns({ e2e, preview: { continuous: true } })).toEqual([]);
  expect(standIns({ e2e, preview: { continuous: true, prerequisites: ['build'] }, build: {} })).toEqual([
    'build',
  ]);
});
