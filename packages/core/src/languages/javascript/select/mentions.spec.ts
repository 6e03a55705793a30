import { check } from '@nx-impact/testing/selection';

const account = `export class Account {\n  open() { return 0; }\n  close() { return 111; }\n}`;
/** `caller` calls the method that changes. */
const scenario = (other: string, source = account, more = {}) => ({
  files: {
    'lib.ts': source,
    'caller.spec.ts': `import { Account } from './lib';\ntest('', () => new Account().close());`,
    'other.spec.ts': `import { Account } from './lib';\n${other}`,
    ...more,
  },
  change: { 'lib.ts': ['111', '222'] as [string, string] },
});
const skips = (...given: Parameters<typeof scenario>) =>
  check({ ...scenario(...given), selects: ['caller'] });
const runs = (...given: Parameters<typeof scenario>) =>
  check({ ...scenario(...given), selects: ['caller', 'other'] });
const opens = 'new Account().open();\n';

test.each([
  ['a trap that passes its key on', `new Proxy({}, { get: (it, key) => Reflect.get(it, key) });`],
  [
    'a trap that passes the keys on',
    `new Proxy({}, { ownKeys: (it) => Reflect.ownKeys(it).filter(Boolean) });`,
  ],
  ['Reflect.get with a written key', `Reflect.get(globalThis, 'name');`],
  ['a computed call on a library', `import colours from 'kit';\ncolours[process.argv[0]]('text');`],
  ['a call of an element', `globalThis.pairs[process.argv.length][0]();`],
])('%s names no method', (_, code) => skips(opens + code));

test.each([
  [
    'a trap that changes its key',
    `new Proxy({}, { get(it, key) { key = key.trim(); return Reflect.get(it, key); } });`,
  ],
  ['a trap that makes a key', `new Proxy({}, { get: (it, key) => Reflect.get(it, key.trim()) });`],
  ['a computed call on an import of the workspace', `Account[process.argv[0]]();`],
  ['a list of keys outside a trap', `Reflect.ownKeys(Account.prototype);`],
  [
    'a trap that gives the keys of a prototype',
    `new Proxy({}, { ownKeys: (it) => Reflect.ownKeys(Object.getPrototypeOf(it)) });`,
  ],
  [
    'a computed call on a library that an instance stands in for',
    `import client from 'kit';\njest.mock('kit', () => new Account());\nclient[process.argv[0]]();`,
  ],
])('%s may name any method', (_, code) => runs(opens + code));

describe('a function in a private field', () => {
  const source = `export class Account {\n  #end = () => 111;\n  open() {}\n  close() { return this.#end(); }\n}`;
  test('counts where its name is reached', () => skips(opens, source));
  test('is not reached by the same name in another file', () =>
    skips(`${opens}class Own { #end() {} run() { this.#end(); } }\nnew Own().run();`, source));
});

describe('a method that the constructor binds', () => {
  const source = account.replace('{', '{ constructor() { this.close = this.close.bind(this); }');
  test('is not called by that', () => skips(opens, source));
  test.each([
    `Object.values(it).forEach((f) => f());`,
    `for (const key of Object.keys(it)) { const f = it[key]; f(); }`,
    `for (const key in it) { const f = it[key]; f(); }`,
  ])('counts where properties are listed, as in %s', (code) =>
    runs(`const run = (it) => { ${code} };\nrun(new Account());`, source),
  );
});

test('what a schema allows names no method for the tests that only load it', () =>
  skips(
    opens,
    `import { z } from 'zod';\n${account}\nexport const it = z.object({ close: z.enum(['close']) });`,
  ));

test('a schema that parses as it loads names the getters that it reads', () =>
  runs(
    `import { z } from 'zod';\nconst account = new Account();\nconst load = () => account;\nconst it = z.object({ close: z.any() }).parse(load());`,
    account.replace('close', 'get close'),
  ));

describe('an instance that is given to a library', () => {
  const view = { 'View.svelte': '<script>let { account } = $props();</script>\n<b>{account.open()}</b>' };
  const render = (from: string) =>
    `import { render } from '@testing-library/svelte';\nimport View from '${from}';\nrender(View, { account: new Account() });`;

  test('keeps its methods apart under Angular’s inject', () =>
    skips(`import { inject } from '@angular/core';\ninject(Account).open();`));
  test.each([
    [`import { inject } from '@angular/core';`, 'const it = inject(Account); use(it);'],
    [`import { useRef } from 'react';`, 'const it = useRef(new Account()); use(it.current);'],
    [`import { useState } from 'react';`, 'const [it] = useState(new Account()); use(it);'],
  ])('has every method when it gets there by way of %s', (imports, code) =>
    runs(`${imports}\nimport { use } from 'kit';\ntest('', () => { ${code} });`),
  );
  test('has its lifecycle hook called by Angular', () => {
    const source = account.replace('close() {', 'close() { this.ngOnDestroy(); }\n  ngOnDestroy() {');
    return runs(`import { inject } from '@angular/core';\ninject(Account).open();`, source);
  });
  test('has only the methods that a rendered template names', () =>
    skips(render('./View.svelte'), account, view));
  test.each(['subscribe', 'set'])('has its %s called where a template uses it as a store', (name) =>
    runs(
      render('./View.svelte'),
      account.replace('close() {', `close() { this.${name}(); }\n  ${name}() {`),
      {
        'View.svelte': '<script>export let account;</script>\n<input bind:value={$account} />',
      },
    ),
  );
  test('is installed when it is a plugin of Vue’s', () =>
    runs(
      `import { render } from '@testing-library/vue';\nimport View from './View.vue';\nrender(View, { global: { plugins: [new Account()] } });`,
      account.replace('close() {', 'close() { this.install(); }\n  install() {'),
      { 'View.vue': '<template><b /></template>' },
    ));
  test('has every method when the rendered component is a library’s', () => runs(render('kit')));
});

describe('a template', () => {
  const component = (template: string, style = '') => ({
    'View.vue': `<script setup>\nimport { Account } from './lib';\nimport { Table } from 'kit';\nconst account = new Account();\n</script>\n<template>${template}</template>\n<style>${style}</style>`,
  });
  const uses = `import View from './View.vue';\ntest('', () => View);`;

  test('mentions the words in it', () => runs(uses, account, component('<b @click="account.close" />')));
  test.each(['<style-picker />', '<!-- See <style>. -->'])('goes on after %s', (start) =>
    runs(uses, account, component(`${start}<b @click="account.close" />`)),
  );
  test('includes the bindings in its stylesheet', () =>
    runs(uses, account, component('<b />', `b { color: v-bind('account.close()'); }`)));
  test('may give a library’s component anything from the Options API', () =>
    runs(uses, account, {
      'View.vue': `<script>\nimport { Account } from './lib';\nexport default { data: () => ({ account: new Account() }) };\n</script>\n<template><data-table :source="account" /></template>`,
    }));
  test('mentions no other', () => skips(uses, account, component('<b @click="account.open" />')));
  test.each([
    ['has a computed key', '<b @click="account[action]" />'],
    ['gives the instance to a library’s component', '<Table :source="account" />'],
    ['gives the instance to a component that it does not import', '<data-table :source="account" />'],
    ['gives the instance to a tag that starts as a variable does', '<account-card :source="account" />'],
  ])('may call any method when it %s', (_, template) => runs(uses, account, component(template)));
});

test('Object.assign may call any setter', () =>
  runs(
    `Object.assign(new Account(), JSON.parse(process.env.DATA));`,
    `export class Account {\n  set balance(value) { this.kept = 111; }\n  close() { this.balance = 0; }\n}`,
  ));
