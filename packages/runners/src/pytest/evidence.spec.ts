// A test that `reads` a file fails `nx affected` when Nx leaves it out. One that is selected on doubt must not.
import { selectWith } from '@nx-impact/testing/command-selection';

test.each([
  [`open('../data/rows.csv')`, 'data/rows.csv', 'reads'],
  [`open(f'../data/{name}')`, 'data/rows.csv', 'reads'],
  [`open(f'{name}/README.md')`, 'web/README.md', 'widened'],
  [`open(f'fixtures/{name}')`, 'web/fixtures/rows.csv', 'widened'],
  [`open(name)`, 'data/rows.csv', 'widened'],
])('a test that calls %s is selected for %s as "%s"', async (call, path, kind) => {
  const files = { 'app/pytest.ini': '[pytest]\n', 'app/test_a.py': `def test_a(name):\n    ${call}\n` };
  const { selection } = await selectWith('pytest', { files, change: { [path]: '' } });
  expect(selection.tests.map(({ reason }) => reason.kind)).toEqual([kind]);
});
