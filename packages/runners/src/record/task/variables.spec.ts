import { takeVariables } from './variables';

test('a trace has the digest of a secret only if a test read it', () => {
  const secrets = { DB_PASSWORD: 'a', READ_TOKEN: 'b', DB_URL: 'db://me:c@host', REGION: 'north' };
  const replaced = jest.replaceProperty(process, 'env', secrets);
  const { digests } = takeVariables()([{ variables: ['READ_TOKEN'] }] as never);
  replaced.restore();
  expect(Object.keys(digests).filter((name) => digests[name] === '')).toEqual(['DB_PASSWORD', 'DB_URL']);
  expect([digests['READ_TOKEN'], digests['REGION']].map(({ length }) => length)).toEqual([8, 8]);
});
