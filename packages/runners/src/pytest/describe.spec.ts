import { selectWith } from '@nx-impact/testing/command-selection';

const modules = [
  'tests/test_a.py',
  'tests/unit/b_test.py',
  'src/test_c.py',
  'tests/check_d.py',
  'build/test_e.py',
];

/** The names of the target's test files, or why it runs whole. */
async function described(command: string, settings: Record<string, string> = {}) {
  const files = { ...Object.fromEntries(modules.map((file) => [`app/${file}`, ''])), ...settings };
  const [target] = (await selectWith(command, { files })).targets;
  if (target!.kind === 'opaque') return target!.reason;
  return target!.suites[0]!.tests.map((file) => /([a-e])(_test)?\.py$/.exec(file)![1])
    .sort()
    .join('');
}

test.each([
  ['pytest', 'abc'],
  ['uv run --frozen python -m pytest -q tests/unit', 'b'],
  ['poetry run pytest --cov src --ignore=tests/unit', 'ac'],
  ['.venv/bin/pytest tests/check_d.py::test_one', 'd'],
  ['pytest --unknown tests', 'abc'],
])('%s runs the files %s', async (command, tests) => expect(await described(command)).toBe(tests));

test.each([
  [
    'app/pyproject.toml',
    '[tool.pytest.ini_options]\ntestpaths = ["tests"]\npython_files = "check_*.py test_*.py"\n',
  ],
  ['app/pytest.toml', '[pytest]\ntestpaths = ["tests"]\npython_files = ["check_*.py", "test_*.py"]\n'],
  [
    'app/setup.cfg',
    '\uFEFF[tool:pytest]\r\n; Why.\r\ntestpaths = tests\r\npython_files =\r\n  check_*.py\r\n  test_*.py\r\n[other]\r\ntestpaths = src',
  ],
])('the settings in %s are followed', async (file, text) =>
  expect(await described('pytest', { [file]: text })).toBe('ad'),
);

test.each([
  ['pytest --doctest-modules', {}, '--doctest-modules'],
  ['ruff check && pytest', {}, 'other programs'],
  ['pytest $ARGS', {}, 'shell'],
  ['pytest', { 'app/manage.py': '' }, 'Django'],
  ['pytest', { 'app/conftest.py': 'def pytest_collect_file(): ...' }, 'not test modules'],
  ['pytest', { 'app/pyproject.toml': '[' }, 'cannot be read'],
])('%s with %j runs whole, and says why', async (command, files, reason) =>
  expect(await described(command, files)).toContain(reason),
);

test.each([
  ['pytest --cov', '', true],
  ['pytest --cov=src --cov-report=xml', '', true],
  ['pytest', '--cov src', true],
  ['pytest --no-cov', '--cov src', false],
  ['pytest', '--cov-report=xml', false],
])('%s with the addopts "%s" needs whole coverage: %s', async (command, addopts, enforcesCoverage) => {
  const files = { 'app/test_a.py': '', 'app/pytest.ini': `[pytest]\naddopts = ${addopts}\n` };
  expect((await selectWith(command, { files })).targets).toMatchObject([{ enforcesCoverage }]);
});
