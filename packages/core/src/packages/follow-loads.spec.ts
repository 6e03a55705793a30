import { createRepository, type Files } from '@nx-impact/testing/repository';
import { compareRevisions } from '../snapshot/compare';
import { diffPackages } from './diff';

const installed = (name: string, code: string, manifest = {}): Files => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0', ...manifest }),
  [`node_modules/${name}/index.js`]: code,
});

/** Each package's code, and whether it may load `acme-plugin-a`, which none of them declares. */
const loaders: Record<string, [code: string, loads: boolean]> = {
  required: [`require("acme-plugin-a/deep")`, true],
  imported: [`import{a}from"acme-plugin-a"`, true],
  lazy: [`const a = () => import(/* ignore */ 'acme-plugin-a');`, true],
  resolved: [`require.resolve('acme-plugin-a', { paths })`, true],
  aliased: [`const get = createRequire(import.meta.url);\nget('acme-plugin-a');`, true],
  bundled: [`var a = __require("acme-plugin-a");`, true],
  prefixed: ['require(`acme-plugin-${name}`)', true],
  computed: ['module.exports = (name) => require(name);', false],
  tabled: [`const drivers = { a: 'acme-plugin-a' };\nrequire(drivers[key]);`, true],
  joined: [`const name = 'acme-' + kind;\nrequire(name);`, true],
  listing: [`Object.keys(read('package.json').dependencies).map((name) => require(name));`, true],
  indirect: [`require('required')`, true],
  sideways: [`require('./bin/run')`, true],
  plain: [`require('node:fs'); require('./own'); require('steady');`, false],
  documented: [`/**\n * require('acme-plugin-a')\n */\n// require(name)\n`, false],
  elsewhere: [
    `require('other-plugin-' + name); require('./locale/' + name); require(path.join(__dirname, name));`,
    false,
  ],
  method: ['const loader = { require(name) { return this.import(name); } };', false],
  runner: [`require(name || 'acme-plugin-a')`, false],
};

const lock = (version: string) => {
  const names = [...Object.keys(loaders), 'steady', 'parent'];
  const entries = names.map((name) => [`node_modules/${name}`, { version: '1.0.0' }]);
  const packages = { ...Object.fromEntries(entries), 'node_modules/acme-plugin-a': { version } };
  return JSON.stringify({ lockfileVersion: 3, packages });
};

const { root, write } = createRepository(
  {
    ...Object.assign({}, ...Object.entries(loaders).map(([name, [code]]) => installed(name, code))),
    ...installed('steady', ''),
    ...installed('parent', '', { dependencies: { imported: '*' } }),
    'node_modules/sideways/bin/run.js': `require('acme-plugin-a')`,
    'node_modules/plain/test/own.js': `require('acme-plugin-a')`,
    'package-lock.json': lock('1.0.0'),
  },
  { borrowModules: false },
);
write({ 'package-lock.json': lock('1.1.0') });

async function changeOf(name: string) {
  const comparison = await compareRevisions(root, { base: 'main', head: '' }, 'main');
  return (await diffPackages(comparison, { runnerPackages: new Set(['runner']) })).changeOf('src/a.ts', name);
}

test.each(Object.entries(loaders))(
  'an upgrade reaches "%s" only if its code may load the package',
  async (name, [, loads]) => {
    expect((await changeOf(name)) !== undefined).toBe(loads);
  },
);

test('the reason names the package that loads it, however deep that is', async () => {
  expect(await changeOf('parent')).toEqual({
    file: 'package-lock.json',
    note: 'acme-plugin-a 1.0.0 → 1.1.0, which imported may load',
  });
});

test("a package's code is read once for each version", async () => {
  expect(await changeOf('steady')).toBeUndefined();
  write(installed('steady', `require('acme-plugin-a')`));
  expect(await changeOf('steady')).toBeUndefined();
  write(installed('steady', `require('acme-plugin-a')`, { version: '1.0.1' }));
  expect(await changeOf('steady')).toBeDefined();
});

test.each([
  ['src/setup.ts', `load('acme-plugin-a');`, true],
  ['.acmerc', 'plugins: [acme-plugin-a]', true],
  ['package.json', '{ "acme": { "plugins": ["acme-plugin-a"] } }', true],
  ['package.json', '{ "dependencies": { "acme-plugin-a": "1" } }', false],
  ['src/other.ts', `import a from 'acme-plugin-a';`, false],
])(
  'whether %s with %s can give the name to a package that loads by name is %s',
  async (file, text, expected) => {
    write({ [file]: text });
    const change = await changeOf('computed');
    write({ [file]: null });
    expect(change !== undefined).toBe(expected);
  },
);
