import { join } from 'node:path';
import { recordedTask } from '@nx-impact/testing/recorded-run';
import { createRepository, projectRoot } from '@nx-impact/testing/repository';

const PYTEST = [process.env.RECORDED_PYTHON ?? 'python3', '-m', 'pytest', '-q', '-p', 'no:cacheprovider'];
const testing = (expression: string, parameters = '') =>
  `from shop import *\ndef test_holds(${parameters}):\n    assert ${expression}\n`;
const SHOP = `import functools, os, subprocess

def bulk(n):
    return n * 2
def single():
    return 3
def price(n):
    return bulk(n) if n > 1 else single()

def look_up_rate():
    return 7
@functools.cache
def rate():
    return look_up_rate()

class Stock:
    def __init__(self):
        self.known = None
    def count(self):
        return 11
    def size(self):
        if self.known is None:
            self.known = self.count()
        return self.known
stock = Stock()

def connect():
    return 13
def text(name):
    return open(os.path.join(os.path.dirname(__file__), *[os.pardir], "texts", name)).read()
def spawned(n):
    return subprocess.run(["true"]).returncode + price(n)
`;
const FILES = {
  '.gitignore': '.nx\n__pycache__\n',
  'app/pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
  'app/shop.py': SHOP,
  'app/tests/conftest.py':
    'import pytest, shop\n@pytest.fixture(scope="session")\ndef database():\n    return shop.connect()\n',
  'app/tests/test_many.py': `${testing('price(5) == 10')}def test_more():\n    assert price(6) == 12\n`,
  'app/tests/test_one.py': testing('price(1) == 3'),
  'app/tests/test_first.py': testing('rate() + stock.size() + database == 31', 'database'),
  'app/tests/test_second.py': testing('rate() + stock.size() + database == 31', 'database'),
  'app/tests/test_spawn.py': testing('spawned(1) == 3'),
  'app/tests/test_text.py': testing('text("a.txt") == "a"'),
  'texts/a.txt': 'a',
};

function createShop() {
  const repository = createRepository(FILES, { borrowModules: false });
  const task = recordedTask(repository.root, 'pytest', { PYTHONPATH: join(projectRoot, 'dist/python') });
  async function selects(from: string, to: string) {
    repository.write({ 'app/shop.py': [from, to] });
    const { selection } = await task.judge();
    repository.git('checkout', '--quiet', '.');
    return selection.tests.map(({ file }) => file.replace(/.*test_|\.py/g, ''));
  }
  return { ...repository, ...task, selects };
}

describe.each([
  ['in one process', []],
  ['under pytest-xdist', ['-n', '2']],
])('after a run %s', (_, args) => {
  const shop = createShop();
  let trace;
  beforeAll(async () => {
    const { status, output, traces } = shop.run([...PYTEST, ...args]);
    expect([status, output]).toEqual([0, expect.stringContaining('7 passed')]);
    expect(await shop.seal(traces)).toEqual({ sealed: 6, refused: [] });
    [trace] = traces;
  });

  test('a test that reaches a function and did not run it is skipped, unless it started a process', async () =>
    expect(await shop.selects('n * 2', 'n + 2')).toEqual(['many', 'spawn']));

  test.each([
    ['a cached function', 'return 7'],
    ['a method whose result is stored', 'return 11'],
    ['a fixture of the session', 'return 13'],
  ])('what %s ran for one test counts for the next', async (_, code) =>
    expect(await shop.selects(code, 'return 0')).toEqual(expect.arrayContaining(['first', 'second'])),
  );

  test('an edit outside functions leaves the tests to the static model', async () =>
    expect(await shop.selects('def bulk(n)', 'def bulk(n, m)')).toEqual(
      expect.arrayContaining(['many', 'one']),
    ));

  test('a file that a test read is in its trace alone', () => {
    const readers = trace.files.filter(({ reads }) => reads.includes('texts/a.txt'));
    expect(readers.map(({ file }) => file)).toEqual(['app/tests/test_text.py']);
    expect(trace.common.variables).toContain('PYTHON_INSTALLATION');
  });
});

test('a function that a library calls as it is imported counts for every file', async () => {
  const shop = createShop();
  shop.commit({
    '.gitignore': '.nx\n__pycache__\nsite-packages\n',
    'app/pyproject.toml': ['["."]', '[".", "../site-packages"]'],
    'app/shop.py': `${SHOP}from tuner import tuned\ndef tune():\n    return tuned\n`,
    'site-packages/tuner.py': 'import shop\ntuned = shop.connect()\n',
  });
  await shop.seal(shop.run([...PYTEST, 'tests/test_one.py']).traces);
  expect(await shop.selects('return 13', 'return 0')).toContain('one');
});

test('only a file that ran whole has passed', () => {
  const shop = createShop();
  shop.write({ 'app/shop.py': ['return 3', 'return 4'] });
  const resultsOf = (...args: string[]) =>
    shop
      .run([...PYTEST, ...args])
      .traces.flatMap(({ files }) => files.map(({ file, result }) => `${result} ${file.slice(15, -3)}`));
  expect(resultsOf('-k', 'holds', 'tests/test_many.py', 'tests/test_one.py', 'tests/test_text.py')).toEqual([
    'partial many',
    'failed one',
    'passed text',
  ]);
  expect(resultsOf('tests/test_many.py::test_more')).toEqual([]);
});

describe('a cache that follows no pattern', () => {
  const CACHES = {
    'a wrapper in C': 'functools.cache(work)',
    'a dictionary that another function fills': 'lambda: table.get(0) or keep(work())',
    'a default argument': 'lambda known=[]: (known or known.extend([work()]) or known)[0]',
    'an array': 'lambda: cells[0] or operator.setitem(cells, 0, work()) or cells[0]',
    "a library's own": 'lambda: keeper.keep(work)',
    'a fixture of the session': 'lambda shelf: (shelf or shelf.extend([work()]) or shelf)[0]',
  };
  const names = Object.keys(CACHES);
  const moduleOf = (cache: string) => `import functools, keeper, operator
table, cells = {}, bytearray(1)
def keep(value):
    table[0] = value
    return value
def work():
    return 7
get = ${cache}\n`;
  const files = Object.values(CACHES).flatMap((cache, index) => {
    const shelf = cache.includes('shelf') ? 'shelf' : '';
    const spec = `from cache${index} import get\ndef test_holds(${shelf}):\n    assert get(${shelf}) == 7\n`;
    return [
      [`app/cache${index}.py`, moduleOf(cache)],
      ...['first', 'later'].map((name) => [`app/tests/test_${index}_${name}.py`, spec]),
    ];
  });
  const repository = createRepository(
    {
      ...Object.fromEntries(files),
      '.gitignore': '.nx\n__pycache__\nsite-packages\n',
      'app/pyproject.toml': '[tool.pytest.ini_options]\npythonpath = [".", "../site-packages"]\n',
      'app/tests/conftest.py':
        'import pytest\n@pytest.fixture(scope="session")\ndef shelf():\n    return []\n',
      'site-packages/keeper.py':
        'kept = {}\ndef keep(work):\n    return kept.get(0) or kept.setdefault(0, work())\n',
    },
    { borrowModules: false },
  );
  const task = recordedTask(repository.root, 'pytest', { PYTHONPATH: join(projectRoot, 'dist/python') });
  let selected;
  beforeAll(async () => {
    expect(await task.seal(task.run(PYTEST).traces)).toEqual({ sealed: 2 * names.length, refused: [] });
    names.forEach((_, index) => repository.write({ [`app/cache${index}.py`]: ['return 7', 'return 8'] }));
    selected = (await task.judge()).selection.tests.map(({ file }) => file);
  });

  test.each(names)('in %s counts for the file that it served', (name) =>
    expect(selected).toContain(`app/tests/test_${names.indexOf(name)}_later.py`),
  );
});
