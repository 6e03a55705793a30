import { declaredPaths } from './declared-paths';

test.each([
  ['./db/**', ['db/**']],
  ['db/', ['db', 'db/**']],
  ['*.{sql,env}', ['*.{sql,env}', '*.{sql,env}/**']],
  ['db/[0-9]*.sql', ['db/**']],
  ['cafe\u0301/**', ['cafe\u0301/**', 'caf\u00e9/**']],
  ['@(a|b).sql', []],
  ['!db/notes.md', []],
  [7, []],
])('the path %j reaches Nx as %j', (glob, expected) => {
  expect(declaredPaths({ runAllOn: [glob] }, 'app')).toEqual(expected);
});

test('the paths of a dependency go only to the projects that may hold its tests, and to none in shadow mode', () => {
  const options = { dependencies: [null, { tests: ['libs/db/src/*.spec.ts'], paths: ['db/**'] }] };
  const holders = ['.', 'libs/db', 'libs/db-tools', 'apps/db'].filter(
    (root) => declaredPaths(options, root).length > 0,
  );
  expect(holders).toEqual(['.', 'libs/db']);
  expect(declaredPaths({ ...options, shadow: true }, 'libs/db')).toEqual([]);
});
