import { matcher } from './globs';

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a glob in %s matches a path in %s', (glob, path) => {
  expect(matcher(['**/café.*'.normalize(glob)])('app/café.spec.js'.normalize(path))).toBe(true);
});
