import fc from 'fast-check';
import { addElement, addProperty, removeEmpty, removeValue, valueAt } from './json';

test.each([
  ['an empty list', '{ "a": [] }', '{ "a": ["x"] }'],
  ['one line', '{ "a": [1, 2] }', '{ "a": [1, 2, "x"] }'],
  ['one item to a line', '{ "a": [\n\t1\n] }', '{ "a": [\n\t1,\n\t"x"\n] }'],
  ['a trailing comma', '{ "a": [\n  1,\n] }', '{ "a": [\n  1,\n  "x",\n] }'],
  [
    'a comment after the last item',
    '{ "a": [\n  1 // one, two\n] }',
    '{ "a": [\n  1, // one, two\n  "x"\n] }',
  ],
  ['CRLF and a byte-order mark', '\uFEFF{ "a": [\r\n  1\r\n] }', '\uFEFF{ "a": [\r\n  1,\r\n  "x"\r\n] }'],
])('an element is added and removed in a list with %s', (_, before, after) => {
  expect(addElement(before, ['a'], 'x')).toBe(after);
  expect(removeValue(after, ['a', (valueAt(after, ['a']) as unknown[]).length - 1])).toBe(before);
});

test('a property is added with the objects that lead to it, and they go with it', () => {
  const before = '{\n  // kept\n  "a": 1\n}\n';
  const after = addProperty(before, ['b', 'c'], [{ d: 'e' }, 2]);
  expect(after).toBe('{\n  // kept\n  "a": 1,\n  "b": { "c": [{ "d": "e" }, 2] }\n}\n');
  expect(removeEmpty(removeValue(after, ['b', 'c']), ['b'])).toBe(before);
});

test('text that is not JSON has no values, and is not edited', () => {
  expect(valueAt('{ "a": 1', ['a'])).toBeUndefined();
  expect(() => addProperty('{ "a": 1', ['b'], 2)).toThrow('not valid JSON');
});

test('removing any element of any layout leaves the other elements', () => {
  const layouts = fc.constantFrom('', '  ', '\t');
  const property = fc.property(
    fc.array(fc.jsonValue(), { minLength: 1 }),
    fc.nat(),
    layouts,
    (items, n, indent) => {
      const text = JSON.stringify(items, null, indent);
      const rest = items.toSpliced(n % items.length, 1);
      expect(JSON.stringify(JSON.parse(removeValue(text, [n % items.length])))).toBe(JSON.stringify(rest));
    },
  );
  fc.assert(property, { seed: 1 });
});
