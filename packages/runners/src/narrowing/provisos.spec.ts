import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfValue, printOfPath } from '@nx-impact/core/trace';
import { scratchFolder } from '@nx-impact/testing/repository';
import { argumentsThatMatter } from './forwarded-flags';
import { withProvisosChecked } from './provisos';

test('a file runs after all if a prerequisite has rebuilt what it loads, or a variable differs in the task', () => {
  const root = scratchFolder();
  writeFileSync(join(root, 'built.js'), 'one');
  const by = (variables: object, paths: object) => ({
    by: 'record',
    proviso: { salt: '', variables, paths },
  });
  const task = {
    selected: [],
    skipped: ['loads', 'reads', 'proven'],
    skips: {
      loads: by({}, { 'read built.js': printOfPath(root, 'read built.js') }),
      reads: by({ SET: digestOfValue('', 'SET', '1'), UNSET: null }, {}),
    },
  };
  const running = (env: object) => withProvisosChecked(task, root, env).selected;
  expect([running({ SET: '1' }), running({ SET: '2' }), running({ SET: '1', UNSET: '' })]).toEqual([
    [],
    ['reads'],
    ['reads'],
  ]);
  writeFileSync(join(root, 'built.js'), 'two');
  expect(running({ SET: '1' })).toEqual(['loads']);
});

test.each([
  ['a.spec.ts --ci --coverage --maxWorkers 2 --testFile=b', []],
  ['--testTimeout 9000', ['testtimeout=9000']],
  ['--test-timeout=9000 --reporter dot', ['testtimeout=9000']],
  ['--config other.js', undefined],
  ['-t name', undefined],
])('of the arguments %s, a record names %j', (line, named) =>
  expect(argumentsThatMatter(line.split(' '))).toEqual(named),
);
