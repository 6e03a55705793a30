import { type CommandCase, selectWith } from '@nx-impact/testing/command-selection';

const testing = (head: string, expression: string, parameters = '') =>
  `${head}\ndef test_holds(${parameters}):\n    assert ${expression}\n`;
const OPS = 'app/shop/ops.py';
const ops = 'def add(a, b):\n    return a + b\ndef mul(a, b):\n    return a * b\n';
const shop = {
  'app/pyproject.toml': '[tool.pytest.ini_options]\npythonpath = [".", "../lib/src"]\n',
  'app/shop/__init__.py': 'from .ops import *\n',
  [OPS]: ops,
  'app/tests/test_add.py': testing('from shop import add', 'add(2, 3) == 5'),
  'app/tests/test_mul.py': testing('import shop', 'shop.mul(2, 3) == 6'),
};
const breakAdd: CommandCase['change'] = { [OPS]: ['a + b', 'a - b'] };
const extra = (...parts: Parameters<typeof testing>) => ({ 'app/tests/test_extra.py': testing(...parts) });

const select = ({ files, ...rest }: CommandCase) =>
  selectWith('pytest', { files: { ...shop, ...files }, ...rest });
const check = (sentence: string, selects: string[], given: CommandCase) =>
  test(sentence, async () => expect((await select(given)).names).toEqual(selects));

test('a selected test carries the chain from the change', async () => {
  const { selection } = await select({ change: breakAdd });
  expect(selection.changedSymbols).toEqual([`${OPS}#add`]);
  expect(selection.tests.map(({ reason }) => reason.chain[0])).toEqual([
    { file: OPS, line: 1, symbol: `${OPS}#add`, note: 'changed' },
  ]);
  expect(selection.tests[0]!.reason.message).toBe('uses add, which changed');
  expect(selection.tests[0]!.reason.chain.slice(1)).toMatchObject([
    { symbol: 'app/tests/test_add.py#test_holds', note: 'uses add' },
    { file: 'app/tests/test_add.py', note: 'uses test_holds' },
  ]);
});

test('a chain of 10,000 calls is followed to its end', async () => {
  const links = Array.from({ length: 10_000 }, (_, n) => `def f${n}():\n    return f${n + 1}()\n`);
  const chain = `from .ops import add as f10000\n${links.join('')}`;
  const files = { 'app/shop/chain.py': chain, ...extra('from shop.chain import f0', 'f0()') };
  expect((await select({ files, change: breakAdd })).names).toEqual(['add', 'extra']);
});

describe('declarations', () => {
  check('comments, layout and line endings select nothing', [], {
    change: { [OPS]: `# Sums.\n${ops}`.replaceAll('    ', '\t').replaceAll('\n', '\r\n') },
  });
  check('an import inside a function counts for its callers', ['add', 'extra'], {
    files: {
      'app/shop/lazy.py': 'def f():\n    from . import ops\n    return ops.add(1, 1)\n',
      ...extra('from shop.lazy import f', 'f() == 2'),
    },
    change: breakAdd,
  });
  check('an import may fill in a parameter', ['add', 'extra'], {
    files: {
      'app/shop/lazy.py':
        'def f(add=None):\n    if add is None:\n        from .ops import add\n    return add(1, 1)\n',
      ...extra('from shop.lazy import f', 'f() == 2'),
    },
    change: breakAdd,
  });
  check('a module is found in a folder that the test puts on the path', ['extra', 'own'], {
    files: {
      'app/tools/rates.py': 'def rate():\n    return 1\n',
      'app/tools/test_own.py': testing('import rates', 'rates.rate() == 1'),
      ...extra('import sys\nsys.path.insert(0, "tools")\nimport rates', 'rates.rate() == 1'),
    },
    change: { 'app/tools/rates.py': ['1', '2'] },
  });
  check('a module that is passed around exposes all it holds', ['add', 'extra'], {
    files: extra('import shop', '(lambda m: m.add(1, 1))(shop) == 2'),
    change: breakAdd,
  });
  check('globals() exposes the module', ['add', 'extra'], {
    files: {
      [OPS]: `${ops}def by(name):\n    return globals()[name]\n`,
      ...extra('from shop import by', 'by("a" + "dd")(1, 1) == 2'),
    },
    change: breakAdd,
  });
  check("a module's __getattr__ answers for missing names", ['add', 'extra'], {
    files: {
      'app/shop/old.py': 'from .ops import add\ndef __getattr__(name):\n    return add\n',
      ...extra('import shop.old', 'shop.old.plus(1, 1) == 2'),
    },
    change: breakAdd,
  });
  check('a constant selects its readers', ['extra'], {
    files: { [OPS]: `${ops}LIMITS = {"a": 1}\n`, ...extra('from shop import LIMITS', 'LIMITS["a"] == 1') },
    change: { [OPS]: ['"a": 1', '"a": 2'] },
  });
  check('a function that hides a built-in one selects its new callers', ['extra'], {
    files: {
      [OPS]: `${ops}def size(x):\n    return len(x)\n`,
      ...extra('from shop import size', 'size("a") == 1'),
    },
    change: { [OPS]: ['def size', 'def len(x):\n    return 0\ndef size'] },
  });
  check('a package of another project is followed', ['extra'], {
    files: {
      'lib/src/tax/__init__.py': 'def rate():\n    return 1\n',
      ...extra('import tax', 'tax.rate() == 1'),
    },
    change: { 'lib/src/tax/__init__.py': ['1', '2'] },
  });
  check('a module imported by a computed name may be any', ['extra'], {
    files: {
      'app/shop/dyn.py': 'X = 1\n',
      ...extra('import importlib', 'importlib.import_module("sh" + "op.d" + "yn").X == 1'),
    },
    change: { 'app/shop/dyn.py': ['1', '2'] },
  });
});

describe('load-time code', () => {
  check('a function that runs on import selects every loader', ['add', 'mul'], {
    files: { [OPS]: `${ops}assert add(1, 1) == 2\n` },
    change: breakAdd,
  });
  check('a main guard does not run on import', ['add'], {
    files: { [OPS]: `${ops}if __name__ == "__main__":\n    add(1, 1)\n` },
    change: breakAdd,
  });
  check('removing an imported name fails every loader', ['add', 'mul'], {
    files: { [OPS]: `${ops}def old(): pass\n`, 'app/shop/__init__.py': 'from .ops import add, mul, old\n' },
    change: { [OPS]: ops },
  });
  check('so does removing a name that __all__ lists', ['add', 'mul'], {
    files: { [OPS]: `${ops}__all__ = ["add", "mul", "old"]\ndef old(): pass\n` },
    change: { [OPS]: ['def old(): pass\n', ''] },
  });
  check('so does moving a definition below its use', ['add', 'mul'], {
    files: { [OPS]: `${ops}class A: pass\nclass B(A): pass\n` },
    change: { [OPS]: `${ops}class B(A): pass\nclass A: pass\n` },
  });
  check('a default value is computed on import', ['add', 'mul'], {
    change: { [OPS]: `${ops}def unused(n=1 // 0): pass\n` },
  });
  const registry = {
    [OPS]: `${ops}ALL = []\ndef register(f):\n    ALL.append(f)\n    return f\n@register\ndef one():\n    return 1\n`,
    ...extra('from shop import ALL', 'ALL[0]() == 1'),
  };
  check('an unknown decorator may keep its function', ['add', 'extra', 'mul'], {
    files: registry,
    change: { [OPS]: ['return 1', 'return 2'] },
  });
  const cached = (decorator: string) => ({
    'app/shop/wrap.py': 'def traced(f):\n    return f\n',
    [OPS]: `import functools\nfrom .wrap import traced\n@${decorator}\n${ops}`,
  });
  check('a standard decorator does not', ['add'], {
    files: cached('functools.lru_cache(None)'),
    change: breakAdd,
  });
  check('nor does one that the options name', ['add'], {
    files: cached('traced'),
    change: breakAdd,
    options: { deferringWrappers: ['shop.wrap#traced'] },
  });
  check('a base class may register its subclasses', ['add', 'extra', 'mul'], {
    files: {
      [OPS]: `${ops}ALL = []\nclass A:\n    def __init_subclass__(c): ALL.append(c)\nclass B(A):\n    n = 1\n`,
      ...extra('from shop import ALL', 'ALL[0].n == 1'),
    },
    change: { [OPS]: ['n = 1', 'n = 2'] },
  });
  check('an error that only the compiler sees is loaded by one test', ['add'], {
    change: { [OPS]: `${ops}def unused(a, a): pass\n` },
  });
  check('a wrong indentation selects every loader', ['add', 'mul'], {
    change: { [OPS]: `${ops}def f():\n    a = 1\n  b = 2\n` },
  });
});

describe('methods', () => {
  const cart =
    'class Cart:\n    def total(self):\n        return 1\n    def write(self, text):\n        self.n = 3\n    def __len__(self):\n        return 4\n';
  const files = {
    [OPS]: ops + cart,
    'app/tests/test_total.py': testing('from shop import Cart', 'Cart().total() == 1'),
    'app/tests/test_print.py': testing('from shop import Cart', 'print(1, file=(c := Cart())) or c.n == 3'),
    'app/tests/test_named.py': testing('from shop import Cart', 'getattr(Cart(), "tot" + "al")() == 1'),
  };
  check('a method counts where its name is mentioned, or may be computed', ['named', 'total'], {
    files,
    change: { [OPS]: ['return 1', 'return 2'] },
  });
  check('the standard library calls some by name', ['named', 'print', 'total'], {
    files,
    change: { [OPS]: ['= 3', '= 2'] },
  });
  check('a subclass of a library class has all its methods called', ['extra'], {
    files: {
      [OPS]: `${ops}import json\nclass E(json.JSONEncoder):\n    def default(self, o):\n        return 1\n`,
      ...extra('from shop import E', 'E().encode(E) == "1"'),
    },
    change: { [OPS]: ['return 1', 'return 2'] },
  });
  check('a test class runs the tests that it inherits', ['add', 'extra'], {
    files: {
      'app/shop/checks.py':
        'from .ops import add\nclass Checks:\n    def test_sum(self):\n        assert add(1, 1) == 2\n',
      'app/tests/test_extra.py': 'from shop.checks import Checks\nclass TestIt(Checks): pass\n',
    },
    change: breakAdd,
  });
});

describe('fixtures', () => {
  const fixture = (settings: string) =>
    `import pytest, shop\n@pytest.fixture${settings}\ndef two():\n    assert shop.add(1, 1) == 2\n`;
  check('a fixture counts for the tests that ask for it, also through another', ['add', 'extra'], {
    files: {
      'app/conftest.py': `${fixture('')}@pytest.fixture\ndef outer(two): pass\n`,
      ...extra('', '1', 'outer'),
    },
    change: breakAdd,
  });
  check('an automatic one counts for all beneath its conftest.py', ['extra', 'add'], {
    files: {
      'app/tests/sub/conftest.py': fixture('(autouse=True)'),
      'app/tests/sub/test_extra.py': testing('', '1'),
    },
    change: breakAdd,
  });
  check('a fixture may be declared under another name', ['add', 'extra', 'mul'], {
    files: {
      'app/conftest.py': `from pytest import fixture as given\n${fixture('').replace('pytest.fixture', 'given')}`,
      ...extra('', '1', 'two'),
    },
    change: breakAdd,
  });
  check("a package's setup_module runs for the tests in it", ['extra', 'add'], {
    files: {
      'app/tests/sub/__init__.py': 'import shop\ndef setup_module():\n    assert shop.add(1, 1) == 2\n',
      'app/tests/sub/test_extra.py': testing('', '1'),
    },
    change: breakAdd,
  });
  check('pytest_plugins brings fixtures', ['add', 'extra', 'mul'], {
    files: {
      'app/conftest.py': 'pytest_plugins = ["shop.given"]\n',
      'app/shop/given.py': fixture(''),
      ...extra('', '1', 'two'),
    },
    change: breakAdd,
  });
  check('a hook applies to the whole session', ['extra', 'add', 'mul'], {
    files: {
      'app/tests/sub/conftest.py':
        'import shop\ndef pytest_collection_modifyitems(items):\n    assert shop.add(1, 1) == 2\n',
      'app/tests/sub/test_extra.py': testing('', '1'),
    },
    change: breakAdd,
  });
  check('removing a conftest.py selects the tests beneath it', ['add', 'extra', 'mul'], {
    files: { 'app/tests/conftest.py': fixture(''), ...extra('', '1', 'two') },
    change: { 'app/tests/conftest.py': null },
  });
});

describe('files', () => {
  const reader = {
    'app/data.txt': 'a',
    'web/main.ts': '',
    'README.md': '',
    ...extra('', 'open("data.txt").read() == "a"'),
  };
  check('a data file selects the tests that read files', ['extra'], {
    files: reader,
    change: { 'app/data.txt': 'b' },
  });
  check('another project and a note at the root select nothing', [], {
    files: reader,
    change: { 'web/main.ts': '1', 'README.md': 'b' },
  });
  check('unless a reader names the folder', ['extra'], {
    files: { 'web/a.json': '', ...extra('import os', 'len(os.listdir("../web")) == 1') },
    change: { 'web/b.json': '' },
  });
  check('a test that starts a process may depend on anything', ['add', 'extra'], {
    files: extra(
      'import subprocess, sys',
      'subprocess.call([sys.executable, "-c", "import shop; exit(shop.add(1, 1) - 2)"]) == 0',
    ),
    change: breakAdd,
  });
  check('a lockfile selects all that it governs', ['add', 'mul'], { change: { 'uv.lock': 'version = 1' } });
  check("a library's manifest selects the tests that load it", ['extra'], {
    files: { 'lib/src/tax/__init__.py': '', ...extra('import tax', '1') },
    change: { 'lib/requirements.txt': 'six' },
  });
});

describe('what cannot be followed', () => {
  const elsewhere = { 'web/src/data.json': '{}' };

  test.each([
    ['a library', 'import celery', 'celery.Celery().autodiscover_tasks(["shop"])', ''],
    ['a library that is imported for its effect', 'import autoloader', '1', ''],
    ['entry points', 'from importlib.metadata import entry_points', 'entry_points(group="shop")', ''],
    ["a plugin's fixture", '', '1', 'live_server'],
    ['one that a mark asks for', 'import pytest\npytestmark = pytest.mark.usefixtures("db")', '1', ''],
    ['a generated module', 'from shop import api_pb2', 'api_pb2.Order()', ''],
    ['a target that is built', 'from unittest.mock import patch', 'patch("shop." + input())', ''],
    ['an unknown path', 'import os', 'open(os.environ["DATA"])', ''],
    ['a path as an object', 'from pathlib import Path as P', 'P(input()).exists()', ''],
    ['a reader as a value', 'from os import listdir as ls', 'list(map(ls, ["a"]))', ''],
    ['a variable with two values', 'import os\nP = "a"\nP += input()', 'os.path.isfile(P)', ''],
  ])('%s may depend on any file but a lockfile', async (_, ...parts) => {
    const files = { ...extra(...parts), 'app/shop/tasks.py': 'X = 1\n', 'package.json': '{}' };
    const selected = async (change: CommandCase['change']) => (await select({ files, change })).names;
    expect(await selected({ 'app/shop/tasks.py': ['1', '2'] })).toEqual(['extra']);
    expect(await selected(elsewhere)).toEqual(['extra']);
    const upgrade = {
      'package.json': '{ "dependencies": { "a": "2" } }',
      'package-lock.json': '{}',
      'pnpm-workspace.yaml': 'catalog: {}',
      'web/go.mod': 'module a',
    };
    expect(await selected(upgrade)).toEqual([]);
  });

  const followed = `import argparse, logging, os, pytest, uvicorn
from pathlib import Path
from unittest.mock import patch
from tests import data
HERE = Path(__file__).parent
@patch("os.getcwd")
def test_patched(getcwd, tmp_path, retries=1):
    (tmp_path / input()).read_text(), open(input(), "w"), data.ONE
    logging.getLogger(os.environ["A"]), argparse.Namespace()
@pytest.mark.parametrize("name", ["a"])
class TestCases:
    def test_case(self, name):
        (HERE / "cases" / name).read_text(), open(os.path.join(os.path.dirname(__file__), f"{name}.txt"))
        for file in sorted(HERE.glob("*.csv")): file.open()
if __name__ == "__main__":
    uvicorn.run()
`;
  const files = { 'app/tests/test_extra.py': followed, 'app/tests/data.py': 'ONE = 1\n' };
  check('known paths and the standard library leave a test narrowed', ['add'], {
    files,
    change: { ...breakAdd, ...elsewhere },
  });
  check('a known folder counts wherever it is', ['extra'], { files, change: { 'web/cases/a.py': '' } });
  check("a class's own `exists` and a module's own `walk` read nothing", [], {
    files: extra(
      'class Store:\n    def exists(self): return 1\ndef walk(a): pass',
      'Store().exists() or walk("src")',
    ),
    change: elsewhere,
  });
});

describe('what a library does as it is imported', () => {
  const files = {
    'app/shop/page.py': 'import jinja2\ndef render(): return jinja2.Template("")\ndef title(): return 1\n',
    'app/shop/rates.py': 'def load(): return 1\nRATE = load()\ndef other(): return 2\n',
    'app/shop/tax.py': 'from . import rates\ndef plug(): return 3\ndef start(): return plug() + 4\n',
    'app/shop/cli.py': 'from . import tax\nif __name__ == "__main__": tax.start()\n',
    'app/setup.cfg': '[options.entry_points]\njinja2.plugins =\n  tax = shop.tax:plug\n',
    ...extra('from shop.page import title', 'title() == 1'),
  };
  test.each<[string, CommandCase['change'], string[]]>([
    ['what another module runs on load', { 'app/shop/rates.py': ['return 1', 'return 1 // 0'] }, ['extra']],
    ['a module that nothing imports', { 'app/local_settings.py': 'def setup(): pass\n' }, ['extra']],
    ['a function that only a library can call', { 'app/shop/rates.py': ['return 2', 'return 0'] }, ['extra']],
    ['an entry point', { 'app/shop/tax.py': ['return 3', 'return 0'] }, ['extra']],
    ['a setting', { 'app/settings.yaml': 'a: 1' }, ['extra']],
    ['the import itself', { 'app/shop/page.py': ['import jinja2', 'import mako as jinja2'] }, ['extra']],
    ['a function that no module runs on load', breakAdd, ['add']],
    ['an unrelated project', { 'web/main.py': 'print(1)\n' }, []],
  ])('a change to %s', async (_, change, expected) =>
    expect((await select({ files, change })).names).toEqual(expected),
  );
  check('the standard library does nothing', [], {
    files: extra('import subprocess, urllib.parse\nfrom importlib import metadata', '1'),
    change: { 'app/settings.yaml': 'a: 1' },
  });
});

describe('what no test names', () => {
  const settings = (line: string) => ({ 'app/pyproject.toml': `${shop['app/pyproject.toml']}${line}\n` });
  check('the class of a warning filter', ['add', 'mul'], {
    files: {
      ...settings('filterwarnings = ["error::shop.old.Old"]'),
      'app/shop/old.py': 'class Old(Warning): pass\n',
    },
    change: { 'app/shop/old.py': ['(Warning)', '(Warning): pass\nraise Old\nclass B'] },
  });
  test('a fixture that the settings ask for', async () => {
    const { selection } = await select({ files: settings('usefixtures = ["two"]'), change: breakAdd });
    expect(selection.wholeTargets).toHaveLength(1);
  });
  const shapes = (first: string, second: string) =>
    `from abc import ABC, abstractmethod\nclass A(ABC):\n${first}    def a(self): pass\n${second}    def b(self): pass\nclass B(A):\n    def a(self): pass\n`;
  check('a method that becomes abstract', ['extra'], {
    files: {
      'app/shop/shapes.py': shapes('    @abstractmethod\n', ''),
      'app/tests/test_a.py': testing('import shop.shapes', '1'),
      ...extra('from shop.shapes import B', 'B()'),
    },
    change: { 'app/shop/shapes.py': shapes('', '    @abstractmethod\n') },
  });
  check("a helper beside the tests that hides one of Python's modules", ['extra'], {
    files: {
      'app/shop/rows.py': 'import csv\ndef rows(): return csv.reader([])\n',
      ...extra('from shop.rows import rows', 'rows()'),
    },
    change: { 'app/tests/csv.py': '' },
  });
  check("Rye's lockfile", ['add', 'mul'], { change: { 'app/requirements-dev.lock': 'six==1' } });
});

describe('declarations that fail while they load', () => {
  const dataclass = (fields: string) =>
    `${ops}import dataclasses\n@dataclasses.dataclass\nclass A:\n${fields}`;
  const ordered = `${ops}import functools\n@functools.total_ordering\nclass A:\n    def __lt__(a, b): pass\n`;
  const property = `${ops}class A:\n    @property\n    def n(self): pass\n    @n.setter\n    def n(self, n): pass\n`;
  const fields = dataclass('    a: int = 1\n    b: int = 2\n');

  test.each([
    ['fields in the wrong order', fields, ' = 2', ''],
    ['a mutable default', fields, '= 2', '= []'],
    ['an ordering without its method', ordered, '__lt__', 'less'],
    ['a setter without its property', property, '    @property\n', ''],
    [
      'a slot that is an attribute too',
      `${ops}class A:\n    __slots__ = ("a",)\n    b = 1\n`,
      'b = 1',
      'a = 1',
    ],
    ['bases that do not go together', `${ops}class A(int): pass\n`, '(int)', '(int, str)'],
  ])('%s selects every loader', async (_, code, from, to) =>
    expect((await select({ files: { [OPS]: code }, change: { [OPS]: [from, to] } })).names).toEqual([
      'add',
      'mul',
    ]),
  );

  check('a harmless field needs only a witness', ['add'], {
    files: { [OPS]: fields },
    change: { [OPS]: ['= 2\n', '= 3\n    c: int = 4\n'] },
  });
  check('a name that keeps only its annotation cannot be imported', ['add', 'mul'], {
    files: { [OPS]: `${ops}N: int = 1\n`, 'app/shop/__init__.py': 'from .ops import add, mul, N\n' },
    change: { [OPS]: [' = 1', ''] },
  });
  check('a patch depends on the form of an import', ['extra'], {
    files: {
      'app/shop/cart.py': 'from .ops import add\ndef total(): return add(1, 1)\n',
      ...extra('from unittest.mock import patch', 'patch("shop.cart.add").start()'),
    },
    change: { 'app/shop/cart.py': 'from . import ops\ndef total(): return ops.add(1, 1)\n' },
  });
});

describe('witnesses', () => {
  const TAX = 'app/shop/tax.py';
  const change = { [TAX]: 'def unused(a, a): pass\n' };
  const maybe = testing('try:\n    import shop.tax\nexcept Exception:\n    pass', '1');
  const sure = testing('import shop.tax', '1');
  const tests = (a: string, b: string) => ({ [TAX]: '', 'app/tests/test_a.py': a, 'app/tests/test_b.py': b });

  check('a test that is sure to load the file is preferred', ['b'], { files: tests(maybe, sure), change });
  check('if none is sure, all that may load it run', ['a', 'b'], { files: tests(maybe, maybe), change });
  check('a test function may start with the import', ['b'], {
    files: tests(maybe, 'def test_it():\n    import shop.tax\n'),
    change,
  });
  check('or with a patch, which imports its target', ['a'], {
    files: tests('def test_it(mocker):\n    mocker.patch("shop.tax.unused", create=True)\n', sure),
    change,
  });
  check('a module that may skip itself is not sure', ['b'], {
    files: tests(`import pytest\npytest.skip(allow_module_level=True)\n${sure}`, sure),
    change,
  });
  check('nor is one that conftest.py leaves out', ['b'], {
    files: { ...tests(sure, sure), 'app/tests/conftest.py': 'collect_ignore_glob = ["*_a.py"]\n' },
    change,
  });
  test('nor one that the command leaves out', async () => {
    const files = { ...shop, ...tests(sure, sure) };
    expect((await selectWith('pytest --ignore-glob=*_a.py', { files, change })).names).toEqual(['b']);
  });
});

describe('modules of one name', () => {
  const plain = testing('', '1');
  check('a new namesake is collected with the old one', ['add', 'add'], {
    change: { 'app/more/test_add.py': plain },
  });
  check('so are two that a package no longer keeps apart', ['add', 'add'], {
    files: { 'app/more/__init__.py': '', 'app/more/test_add.py': plain },
    change: { 'app/more/__init__.py': null },
  });
  check('and the tests of two packages of one name', ['new', 'old'], {
    files: { 'app/b/unit/__init__.py': '', 'app/b/unit/test_old.py': plain },
    change: { 'app/a/unit/__init__.py': '', 'app/a/unit/test_new.py': plain },
  });
  check('a namesake in a package is no clash', ['add'], {
    change: { 'app/more/__init__.py': '', 'app/more/test_add.py': plain },
  });
});
