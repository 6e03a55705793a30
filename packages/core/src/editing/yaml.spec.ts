import { parse } from 'yaml';
import { addYamlValue, removeYamlValue } from './yaml';

const PATH = ['a', 'b', 'ours'];
const VALUE = { run: `true {files}; echo 'it: #1'`, on: true };

test.each([
  '',
  '# Only a comment',
  'x:\n    y:\n    -   1   # one\n\n\n# The end\n',
  'x: |\n  text\n',
  '\uFEFFa:   # ours\r\n    b:\r\n        # First\r\n        lint:\r\n            run: "x"\r\n',
  'a:\n  b:\n  # Nothing yet\nx: 1',
  'a:\nx: [ 1,2 ]\n',
  'a:\n  b: {}\n',
  'a: {}\n',
  'a: { b: { lint: { run: x } } }\n',
  '---\na:\n  jobs:\n  - run: x\n',
])('a value is added to %j, and removed to the byte', (before) => {
  const after = addYamlValue(before, PATH, VALUE);
  const old = parse(before) ?? {};
  expect(parse(after)).toEqual({ ...old, a: { ...old.a, b: { ...old.a?.b, ours: VALUE } } });
  expect(removeYamlValue(after, PATH)).toBe(before);
});

test('what the user has since put under an added key stays, with that key', () => {
  const own = '    # Ours\n    lint:\n      run: x\n';
  expect(removeYamlValue(addYamlValue('x: 1\n', PATH, VALUE) + own, PATH)).toBe(`x: 1\na:\n  b:\n${own}`);
});

test.each(['a: [', 'a: 1', 'x: &x { y: 1 }\na: *x', 'x: 1\n...\n'])('%j is refused', (text) =>
  expect(() => addYamlValue(text, PATH, VALUE)).toThrow(SyntaxError),
);
