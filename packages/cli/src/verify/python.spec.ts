import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@nx-impact/testing/repository';
import { AGREES, differs, editedWorkspace, EQUIVALENT, notVerified } from '@nx-impact/testing/verification';

const outside = scratchFolder();
const marker = JSON.stringify(join(outside, 'marker'));

const cases: [name: string, code: string, expected: object][] = [
  [
    'shipping',
    'def shipping(cents: int) -> int:\n    return 0 if cents «>=→>» 4999 else 499',
    { ...differs('shipping(4999)', 'returns 0', 'returns 499'), tests: { status: 'miss' } },
  ],
  [
    'double',
    'def double(n: int):\n    return n * «2→3»',
    { tests: { status: 'notice', files: ['py/tests/test_double.py'] } },
  ],
  [
    'ordered',
    'def ordered(values: list[int]):\n    «values = list(values)→pass»\n    values.sort()\n    return values',
    differs('ordered([1, 0])'),
  ],
  [
    'title',
    'def title(page):\n    return page["meta"]["title"].«strip→lstrip»()',
    { verdict: 'differs', witness: { source: 'captured' } },
  ],
  [
    '_check',
    'async def _check(name: str, *, strict: bool = False):\n    if strict and not name:\n        raise «ValueError→KeyError»("no name")',
    differs('_check("", strict=True)', 'raises ValueError("no name")'),
  ],
  [
    'cost',
    '@dataclass\nclass Item:\n    cents: int\n    count: int = 1\ndef cost(item: Item):\n    return item.cents «*→+» item.count',
    differs(),
  ],
  [
    'Cart.add',
    'class Cart:\n    def __init__(self):\n        self.total = 0\n    def add(self, cents: int):\n        self.total «+=→-=» cents',
    differs('Cart().add(1)', 'returns None, and leaves self.total as 1'),
  ],
  [
    'up_to',
    'def up_to(n: Literal[2]):\n    yield from range(n«→ + 1»)',
    differs('up_to(2)', 'returns iterator([0, 1])'),
  ],
  ['is_long', 'LIMIT = «3→4»\ndef is_long(text: str):\n    return len(text) > LIMIT', differs()],
  [
    'locked',
    'def locked(role: Literal["admin", "guest"], paid: Optional[bool]):\n    return «not (role == "admin" or paid)→role != "admin" and not paid»',
    { ...EQUIVALENT, inputs: 6 },
  ],
  [
    'is_on',
    'class Mode(Enum):\n    OFF = 0\n    ON = 1\ndef is_on(mode: Mode):\n    return mode «is Mode.ON→is not Mode.OFF»',
    EQUIVALENT,
  ],
  ['flag', 'STRICT = False\ndef flag(on: bool):\n    return on«→ and not STRICT»', AGREES],
  [
    'total',
    'def total(items: list[dict[str, int]]):\n    «result = 0\n    for item in items:\n        result += len(item)\n    return result→return sum(len(item) for item in items)»',
    AGREES,
  ],
  [
    'ratio',
    'def ratio(«a: int, b→top: int, bottom»: int):\n    return «a // b→divmod(top, bottom)[0]»',
    AGREES,
  ],
  [
    'token',
    'def token(prefix: str):\n    return «prefix + uuid.uuid4().hex→f"{prefix}{uuid.uuid4().hex}"»',
    notVerified('unstable'),
  ],
  ['refuse', 'def refuse(n: int):\n    raise ValueError(«"no"→"n" + "o"»)', notVerified('always-throws')],
  ['spin', 'def spin(on: Literal[True]):\n    while «False→on»:\n        pass', notVerified('time-limit')],
  [
    'greedy',
    'def greedy(on: Literal[True]):\n    return len(bytearray(«1→2**36»))',
    notVerified('time-limit', 'memory'),
  ],
  ['untyped', 'def untyped(thing):\n    return thing.size + «1→2»', notVerified('no-inputs')],
  [
    'save',
    `def save(text: str):\n    open(${marker}, "w").write(text)\n    return «1→2»`,
    notVerified('effects', 'not run, because it opens a file'),
  ],
  [
    'caught',
    `def caught(n: int):\n    try:\n        getattr(__import__("os"), "mk" + "dir")(${marker})\n    except OSError:\n        pass\n    return «1→2»`,
    notVerified('effects', 'stopped'),
  ],
  [
    'spawns',
    `def spawns(n: int):\n    __import__("subprocess").run(["touch", ${marker}])\n    return «1→2»`,
    notVerified('effects', 'start a process'),
  ],
  [
    'query',
    'def query(n: int):\n    import driver\n    return driver.run(n) + «1→2»',
    notVerified('effects', 'uses driver'),
  ],
  ['stored', '', notVerified('effects', 'tried to load the native module fastdb as its module loaded')],
  ['portable', '', differs('portable(0)')],
  ['triple', 'def triple(n: int):\n    return n * «3→4»', { tests: { status: 'unknown' } }],
  ['fresh', '«→def fresh():\n    return 1»', notVerified('new')],
];

const imports = [
  'import uuid',
  'from dataclasses import dataclass',
  'from enum import Enum',
  'from typing import Literal, Optional',
];
const workspace = editedWorkspace({
  'py/project.json': JSON.stringify({
    name: 'py',
    targets: { test: { command: 'pytest', options: { cwd: 'py' } } },
  }),
  'py/pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
  'py/src/shop/__init__.py': '',
  'py/src/shop/clients/driver.py': '',
  // The guard has to refuse it before the system finds out that it is empty.
  'py/src/fastdb.so': '',
  'py/src/shop/store.py': 'import fastdb\ndef stored(n: int):\n    return n + «1→2»\n',
  'py/src/shop/portable.py':
    'try:\n    import fastdb\nexcept ImportError:\n    pass\ndef portable(n: int):\n    return n + «1→2»\n',
  'py/tests/test_native.py': `import ctypes\nfrom shop.code import triple\ndef test_native():\n    triple(1)\n    ctypes.CDLL(None).mkdir(b${marker}, 0o755)\n`,
  'py/src/shop/code.py': [
    ...imports,
    ...cases.map(([, code]) => code),
    'def typed(n«→: int»):\n    «→"""Now with a hint."""»\n    return n\n',
  ].join('\n'),
  'py/tests/test_double.py': 'from shop.code import double\ndef test_double():\n    assert double(2) == 4\n',
  'py/tests/test_code.py':
    'from shop.code import shipping, title\ndef test_code():\n    assert shipping(1) and title({"meta": {"title": " Hi "}})\n',
});

let functions;
beforeAll(() => void ({ functions } = workspace.verify()), 1_800_000);

test.each(cases)('%s', (name, _code, expected) => expect(functions[name]).toMatchObject(expected));

test('hints and docstrings are no change, and nothing was written', () => {
  expect(Object.keys(functions).sort()).toEqual(cases.map(([name]) => name).sort());
  expect(readdirSync(outside)).toEqual([]);
});
