import { extract } from './extract';

const unitOf = (code) => extract('.ts', code).units[0];

/** The functions of the first declaration and of its members. */
function bodiesOf(code) {
  const unit = unitOf(code);
  const lines = code.split('\n');
  return [unit, ...(unit.members ?? [])]
    .flatMap(({ bodies = [] }) => bodies)
    .map(([line, column, endLine, endColumn, head, body, parent]) => {
      const covered = lines.slice(line - 1, endLine);
      covered.push(covered.pop().slice(0, endColumn));
      return { text: covered.join('\n').slice(column), head, body, parent };
    });
}

/** Which prints an edit changes, as `outside`, `head 0`, `body 1` and so on. */
function changedBy(code, from, to) {
  const edited = code.replace(from, to);
  const [before, after] = [bodiesOf(code), bodiesOf(edited)];
  const pieces = before.flatMap((each, index) =>
    ['head', 'body']
      .filter((piece) => each[piece] !== after[index][piece])
      .map((piece) => `${piece} ${index}`),
  );
  return [...(unitOf(code).outside === unitOf(edited).outside ? [] : ['outside']), ...pieces];
}

test('every kind of function has the span of its body, in columns of UTF-16 code units', () => {
  const code = `class Cart {
    constructor(log = () => '🛒') { this.log = log; }
    format = (price) => \`$\${price}\`;
    @Get() list() { return 1; }
    get size() { return 2; }
    total() {
      return this.items.map(function (item) { return item.price; });
    }
  }`;

  expect(bodiesOf(code).map(({ text }) => text)).toEqual([
    '{ this.log = log; }',
    `'🛒'`,
    '`$${price}`',
    '{ return 1; }',
    '{ return 2; }',
    '{\n      return this.items.map(function (item) { return item.price; });\n    }',
    '{ return item.price; }',
  ]);
});

test('a nested function knows the body that it is written in', () => {
  const bodies = bodiesOf('const add = (a) => (b) => { const twice = () => 2; return () => a + b; };');

  expect(bodies.map(({ parent }) => parent)).toEqual([-1, 0, 1, 1]);
});

test.each([
  ['the outer body', 'start = 1', 'start = 2', ['body 0']],
  ['the inner body', 'n + start', 'n - start', ['body 1']],
  ['the outer parameters', '(step)', '(step, unit)', ['outside', 'head 0']],
  ['the inner parameters', '(n: number)', '(n = 0)', ['body 0', 'head 1']],
  ['the inner kind', 'return (', 'return async (', ['body 0', 'head 1']],
  ['a type', 'n: number', 'n: bigint', []],
  ['a comment', 'return', '/* Later. */\n return', []],
])('an edit to %s changes only the prints that hold it', (_, from, to, changed) => {
  const code = 'function counter(step) { const start = 1; return (n: number) => n + start; }';

  expect(changedBy(code, from, to)).toEqual(changed);
  expect(unitOf(code).print === unitOf(code.replace(from, to)).print).toBe(changed.length === 0);
});

test('two bodies that swap places change the print of their unit', () => {
  expect(unitOf('const pair = [() => 1, () => 2];').print).not.toBe(
    unitOf('const pair = [() => 2, () => 1];').print,
  );
});
