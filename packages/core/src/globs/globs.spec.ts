import micromatch from 'micromatch';
import { matcher } from './globs';

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a glob in %s matches a path in %s', (glob, path) => {
  expect(matcher(['**/café.*'.normalize(glob)])('app/café.spec.js'.normalize(path))).toBe(true);
});

test('the shortcuts give the answers of micromatch', () => {
  const names = [
    'a',
    'ab',
    '.a',
    'a.b',
    '@s',
    '.',
    '*',
    '**',
    'a*',
    'a?',
    '{a,ab}',
    '@(a|b)',
    'a|ab',
    '[ab]',
    '',
  ];
  const globs = names.flatMap((first) => [first, ...names.map((second) => `${first}/${second}`)]);
  const plain = ['a', 'ab', 'b', '.a', 'a.b', '@s'];
  const paths = plain.flatMap((first) => [
    first,
    ...plain.flatMap((next) => [`${first}/${next}`, `${first}/${next}/a`]),
  ]);

  for (const glob of globs.filter(Boolean)) {
    const expected = micromatch.matcher([glob, `${glob.replace(/\/$/, '')}/**`], {
      dot: true,
      ignore: ['**/b'],
    });
    expect([glob, paths.filter(matcher([glob, '!**/b']))]).toEqual([
      glob,
      paths.filter((path) => expected(path)),
    ]);
  }
});
