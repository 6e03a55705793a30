import { indexShop } from '@nx-impact/testing/shop';
import { fitToBudget, formatExcerpt, tokensIn } from './budget';
import { contextOf } from './context';
import { filesInTrace } from './trace';

const files = [
  'a/src/index.ts',
  'a/src/a.spec.ts',
  'b/src/index.ts',
  'b/my app/é (old)/x.ts',
  'b/[id].tsx',
  'index.js',
];
const named = async (trace: string) => Object.fromEntries(await filesInTrace(trace, files));

test.each([
  ['from another machine', '    at sum (/home/runner/work/shop/shop/a/src/index.ts:3:9)', 'a/src/index.ts'],
  ['from Windows', '    at Object.<anonymous> (D:\\a\\shop\\b\\src\\index.ts:3:9)\r\n', 'b/src/index.ts'],
  [
    'in colour',
    '\x1b[2mat f (\x1b[22m\x1b[36ma/src/a.spec.ts\x1b[39m\x1b[2m:3:9)\x1b[22m',
    'a/src/a.spec.ts',
  ],
  ['with spaces and brackets', '    at async run (/ci/b/my app/é (old)/x.ts:3:9)', 'b/my app/é (old)/x.ts'],
  ['without a name', '    at /ci/b/my app/é (old)/x.ts:3:9', 'b/my app/é (old)/x.ts'],
  ['as a URL', '    at file:///ci/b/my%20app/%C3%A9%20(old)/x.ts?t=1:3:9', 'b/my app/é (old)/x.ts'],
  ['from a bundler', 'render@webpack:///./b/[id].tsx:3:9', 'b/[id].tsx'],
  ["after a log's time", '2026-01-01T10:00:00Z web:test:  ❯ ../../a/src/index.ts:3:9', 'a/src/index.ts'],
  ['from the compiler', 'b/src/index.ts(3,9): error TS2322', 'b/src/index.ts'],
  ['from a container', '    at f (/app/src/a.spec.ts:3:9)', 'a/src/a.spec.ts'],
])('a frame %s is found', async (_, trace, file) => expect(await named(trace)).toEqual({ [file]: [3] }));

test("a path from a project's folder means the file beside the others", async () => {
  const trace = 'FAIL src/a.spec.ts > sums\n ❯ sum src/index.ts:2:1\n ❯ src/a.spec.ts:7:3';
  expect(await named(trace)).toEqual({ 'a/src/a.spec.ts': [7], 'a/src/index.ts': [2] });
});

test('frames of packages and of Node are left out', async () => {
  const trace = `at f (/ci/node_modules/pkg/index.js:1:1)
    at g (node:internal/index.js:1:1)
    at h (/opt/tool/lib/index.ts:1:1)`;
  expect(await named(trace)).toEqual({});
});

test.each([
  [
    'a Python traceback',
    `Traceback (most recent call last):
  File "/builds/my shop/api/cart/__init__.py", line 3, in total
  File "/usr/lib/python3.11/site-packages/cart/__init__.py", line 9, in <module>
FAILED tests/test_cart.py::test_total - ZeroDivisionError`,
    { 'api/cart/__init__.py': [3], 'api/tests/test_cart.py': [] },
  ],
  [
    'a Go panic',
    `    cart_test.go:7: before the panic
panic({0x50, 0x60})
\t/usr/local/go/src/runtime/panic.go:785 +0x132
example.com/shop/svc/cart.Total(...)
\t/builds/my shop/svc/cart/cart.go:4
example.com/shop/svc/cart.TestTotal(0xc0)
\t/builds/my shop/svc/cart/cart_test.go:8 +0x1d`,
    { 'svc/cart/cart.go': [4], 'svc/cart/cart_test.go': [7, 8] },
  ],
  [
    'a Java exception',
    '\tat app//com.shop.Cart$Line.<init>(Cart.java:12)',
    { 'jvm/src/com/shop/Cart.java': [12] },
  ],
  [
    'a Rust panic',
    `panicked at src/cart.rs:2:5:\n  at /home/ci/.cargo/registry/src/index/serde-1.0.0/src/lib.rs:9:1`,
    { 'rs/src/cart.rs': [2] },
  ],
])('%s gives its own files alone', async (_, trace, expected) => {
  const others = ['svc/runtime/panic.go', 'old/cart_test.go', 'jvm/src/org/old/Cart.java', 'rs/src/lib.rs'];
  const found = await filesInTrace(trace, [...others, ...Object.keys(expected)]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

describe('in a workspace', () => {
  const imported = ['plain', 'shared', 'user', 'order.service', 'api', 'main', 'edited'];
  const long = `export function long(n: number): number {\n${'  n += 1;\n'.repeat(200)}  return n;\n}`;
  const indexed = indexShop({
    'web/src/top.ts': imported.map((name) => `import './${name}';\n`).join(''),
    'web/src/plain.ts': '',
    'web/src/shared.ts': '',
    'web/src/user.ts': `import './shared';\nexport const User = z.object({});`,
    'web/src/order.service.ts': '',
    'web/src/api.ts': `import './checkout';\napp.get('/', () => {});`,
    'web/src/main.ts': '',
    'web/src/edited.ts': long,
  });
  const context = async (depth?: number, trace = 'at /ci/web/src/top.ts:1:1') => {
    const { graph, snapshot, projects } = await indexed;
    return contextOf(graph, snapshot, { trace, projects, changed: new Set(['web/src/edited.ts']), depth });
  };

  test('imports are followed breadth first, and ranked by evidence within a degree', async () => {
    expect(
      (await context(3)).map(({ degree, file, evidence }) => `${degree} ${file} ${evidence}`.trim()),
    ).toEqual([
      '0 web/src/top.ts',
      '1 web/src/edited.ts changed',
      '1 web/src/main.ts entry-point',
      '1 web/src/api.ts route',
      '1 web/src/order.service.ts service',
      '1 web/src/user.ts model',
      '1 web/src/shared.ts',
      '1 web/src/plain.ts',
      '2 web/src/checkout.ts',
      '3 cart/src/index.ts',
    ]);
    expect(await context(0)).toHaveLength(1);
  });

  test('a trace without a file of the workspace is refused', () =>
    expect(context(1, 'Segmentation fault')).rejects.toThrow('names no source file'));

  test('a log of passing tests alone is refused', () =>
    expect(context(1, 'PASS web/src/checkout.spec.ts\n')).rejects.toThrow('shows no failure'));

  test('a crash after a passing test is still a trace', async () => {
    const log = 'PASS web/src/checkout.spec.ts\nError: boom\n    at f (/ci/web/src/api.ts:2:1)';
    expect(await context(0, log)).toMatchObject([{ file: 'web/src/api.ts', lines: [2] }]);
  });

  test('a long file gives way to its failing lines, so that the next frame fits too', async () => {
    const log = 'FAIL web/src/edited.ts\n  at long (web/src/edited.ts:100:1)\n  at web/src/top.ts:1:1';
    const { snapshot } = await indexed;
    const [edited, top] = await fitToBudget(await context(0, log), snapshot, 730);
    expect(edited).toMatchObject({ shown: 'excerpt', text: expect.stringContaining('> 100 |   n += 1;') });
    expect(top).toMatchObject({ file: 'web/src/top.ts', shown: 'source' });
  });

  test('a file that does not fit is outlined, and no budget is exceeded', async () => {
    const [{ snapshot }, ranked] = [await indexed, await context()];
    for (const budget of [1, 40, 150, 400, 10_000]) {
      const fitted = await fitToBudget(ranked, snapshot, budget);
      expect(tokensIn(fitted.map(formatExcerpt).join(''))).toBeLessThanOrEqual(budget);
    }
    const [top, edited] = await fitToBudget(ranked, snapshot, 150);
    expect(top).toMatchObject({ shown: 'source', text: expect.stringContaining("import './plain';") });
    expect(edited).toMatchObject({
      shown: 'outline',
      text: expect.stringContaining('long(n: number): number'),
    });
  });
});
