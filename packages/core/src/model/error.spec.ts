import { readFile } from 'node:fs/promises';
import { isUsersToFix, messageOf, UserError } from './error';

test.each([
  [new Error('no luck'), 'no luck'],
  [{ message: 'no luck' }, 'no luck'],
  ['no luck', 'no luck'],
  [{ code: 7 }, '{ code: 7 }'],
  [null, 'null'],
])('%j reads as %s', (thrown, text) => expect(messageOf(thrown)).toBe(text));

test('a refusal of the operating system needs no stack, and a bug does', async () => {
  const refusal: unknown = await readFile(__dirname).catch((error) => error);
  expect([refusal, new UserError(''), new TypeError(''), null].map(isUsersToFix)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('nor does a NUL that a configuration puts into a path or a variable', async () => {
  expect(isUsersToFix(await readFile('a\0b').catch((error: unknown) => error))).toBe(true);
});
