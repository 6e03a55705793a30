import { Session } from 'node:inspector/promises';
import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { fitOf, outlineOf, packRanges, unpackRanges } from '.';

const OPENING = `'use strict';() => {`;
const FORMS = [
  (name, body) => `function ${name}(a = 1) { return ${body}; }`,
  (name, body) => `const ${name} = (a) => ${body};`,
  (name, body) => `const ${name} = (a) => (b) => (c) => ${body};`,
  (name, body) =>
    `const { ${name} } = { ${name}(a) { if (a) { return ${body}; } const inner = () => 'é😀'; } };`,
  (name, body) => `class C${name} { static m(a) { for (;;) return ${body}; } } const ${name} = C${name}.m;`,
];
const BODIES = ['a', 'a ? 1 : 2', `a && 'ROOT/b.js' || 3`, '[a].map((x) => x ?? 0)', '(() => 4)'];
const part = fc.record({
  form: fc.nat(FORMS.length - 1),
  bodies: fc.tuple(fc.constantFrom(...BODIES), fc.constantFrom(...BODIES)),
  argument: fc.constantFrom(undefined, 0, 1),
  gap: fc.constantFrom('\n', ' /* moved */\n\n', '\r\n'),
});

const session = new Session();
let scripts = 0;
beforeAll(async () => {
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
});
afterAll(() => session.disconnect());

async function countsOf(code: string) {
  const filename = `generated-${++scripts}`;
  runInThisContext(`${OPENING}${code}\n}`, { filename })();
  const { result } = await session.post('Profiler.takePreciseCoverage');
  return result.find(({ url }) => url === filename).functions;
}

async function carried(before: string, after: string, roots = ['/r', '/r']) {
  const [old, now] = [outlineOf(before, roots[0]), outlineOf(after, roots[1])];
  const packed = JSON.stringify(packRanges(old, await countsOf(before), OPENING.length));
  return {
    fit: fitOf(old.shape, now.shape),
    functions: unpackRanges(now, JSON.parse(packed), OPENING.length),
  };
}

test("after a move to another folder and edits to what never ran, the carried ranges are V8's own", () =>
  fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 5 }), async (parts) => {
      const roots = ['/first', '/the/second/root'];
      const [before, after] = roots.map((root, isAfter) =>
        parts
          .map(({ form, bodies, argument, gap }, index) => {
            const declaration = FORMS[form](`f${index}`, bodies[argument === undefined ? isAfter : 0]);
            return `${declaration}${isAfter ? gap : '\n'}${argument === undefined ? '' : `f${index}(${argument});\n`}`;
          })
          .join('')
          .replaceAll('ROOT', root),
      );
      expect(await carried(before, after, roots)).toEqual({ fit: 'whole', functions: await countsOf(after) });
    }),
    { seed: 16, numRuns: 20 },
  ));

test.each([
  ['a function that ran', ['a + 1', 'a + 2'], { functions: undefined }],
  ['a call at the top level', ['f(1)', 'f(2)'], { fit: 'none' }],
  ['a constant that branches', ['f(1);', 'f(1); const c = f ? 1 : 2;'], { fit: 'none' }],
  ['a hint for the provider', ['function g', '/* istanbul ignore next */ function g'], { fit: 'none' }],
  ['the declarations', ['function g() {}', 'const h = [() => 1];'], { fit: 'but-declarations' }],
])('a change to %s is noticed', async (_, [from, to], expected) => {
  const code = 'const f = (a) => a + 1; function g() {} f(1);';
  expect(await carried(code, code.replace(from, to))).toMatchObject(expected);
});
