import { check } from '@nx-impact/testing/selection';

const account = `export class Account {\n  open() { return 0; }\n  close() { return 1; }\n}`;
/** `caller` calls the method that changes. */
const scenario = (body: string, source = account, head = '') => ({
  files: {
    'lib.ts': source,
    'caller.spec.ts': `import { Account } from './lib';\ntest('', () => new Account().close());`,
    'other.spec.ts': `import { Account } from './lib';\n${head}\ntest('', (key) => { ${body} });`,
  },
  change: { 'lib.ts': ['return 1', 'return 2'] as [string, string] },
});
const opens = 'new Account().open();';

test('a method is live only where its name is mentioned', () =>
  check({ ...scenario(opens), selects: ['caller'] }));

test('a spy alone does not call its method', () =>
  check({ ...scenario(`jest.spyOn(new Account(), 'close');`), selects: ['caller'] }));

test('an option keeps classes whole', () =>
  check({ ...scenario(opens), options: { members: false }, selects: ['caller', 'other'] }));

test.each([
  ['a pattern', `const { close } = new Account();`],
  ['a string', `invoke(key, 'close'); Account;`],
  ['a built name', `key('cl' + key); Account;`],
  ['a template', `key('<b (click)="account.close()">'); Account;`],
  ['a computed call', `key.account[key](); Account;`],
  ['reflection', `Object.getOwnPropertyNames(Account.prototype);`],
  ['a serializer', `expect.addSnapshotSerializer(new Account());`],
  ['a handover to a library', `const account = new Account(); library({ account });`],
])('%s keeps a method live', (_, body) =>
  check({ ...scenario(body, account, `import library from 'kit';`), selects: ['caller', 'other'] }),
);

test.each([
  [
    'extends a library’s',
    `import { Base } from 'kit';\n${account.replace('Account', 'Account extends Base')}`,
  ],
  ['extends a global', account.replace('Account', 'Account extends EventTarget')],
  [
    'implements a library’s, at a remove',
    `import type { A } from 'kit';\ninterface B extends A {}\n${account.replace('Account', 'Account implements B')}`,
  ],
])('every method is live in a class that %s', (_, source) =>
  check({ ...scenario(opens, source), selects: ['caller', 'other'] }),
);

test('a method that nothing names is there for a library to call', () =>
  check({
    ...scenario(
      `library(key); ${opens}`,
      `${account.slice(0, -1)} drain() { return 3; } }`,
      `import library from 'kit';`,
    ),
    change: { 'lib.ts': ['return 3', 'return 4'] },
    selects: ['other'],
  }));

test('adding a method changes its class', () =>
  check({
    ...scenario(opens),
    change: { 'lib.ts': ['open()', 'audit() {}\n  open()'] },
    selects: ['caller', 'other'],
  }));

test('the functions of an object are separate while it is used only by name', () =>
  check({
    files: {
      'lib.ts': `export const api = { get: () => 0, put() { return 1; } };`,
      'get.spec.ts': `import { api } from './lib';\ntest('', () => api.get('put'));`,
      'put.spec.ts': `import { api } from './lib';\ntest('', () => api.put());`,
      'all.spec.ts': `import { api } from './lib';\ntest('', () => Object.values(api));`,
    },
    change: { 'lib.ts': ['return 1', 'return 2'] },
    selects: ['put', 'all'],
  }));

test('a private method stays live beside a computed call', () =>
  check({
    ...scenario(
      opens,
      `export class Account { open() {} close(key) { this[key](); this.#audit(); } #audit() { return 1; } }`,
    ),
    selects: ['caller'],
  }));

test('a name imported from a CommonJS instance is a mention', () =>
  check({
    files: {
      'lib.js': `${account.replace('export ', '')}\nmodule.exports = new Account();`,
      'close.spec.js': `const { close } = require('./lib');\ntest('', () => close());`,
      'open.spec.js': `const { open } = require('./lib');\ntest('', () => open());`,
    },
    change: { 'lib.js': ['return 1', 'return 2'] },
    selects: ['close'],
  }));

test('a method whose name is not an identifier belongs to its class', () =>
  check({
    ...scenario(opens, `export class Account { open() {} 'user:created'() { return 1; } }`),
    selects: ['caller', 'other'],
  }));
