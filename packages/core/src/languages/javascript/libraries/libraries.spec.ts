import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { JEST_LIKE } from '@nx-impact/testing/selection';
import { openSnapshot } from '../../../snapshot/open';
import { openDisk } from '../resolve/disk';
import { Libraries } from './libraries';

const manifest = (name: string, version = '1.0.0', rest = {}): Files => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, version, ...rest }),
});
const installed = (name: string, code: string): Files => ({
  ...manifest(name),
  [`node_modules/${name}/index.js`]: code,
});

async function abilitiesIn(root: string, specifier: string) {
  const libraries = new Libraries(await openSnapshot(root), openDisk(root));
  const name = specifier.replace(/^((@[^/]+\/)?[^/]+).*/, '$1');
  const abilities = libraries.abilitiesOf({ importer: 'src/a.ts', specifier, name }, JEST_LIKE.resolution);
  libraries.save();
  return abilities;
}

describe('what a library can do with files', () => {
  const samples = [
    [`const { readFileSync } = require('fs');`, 'seeks'],
    [`import{spawn as s}from"node:child_process";`, 'seeks'],
    [`export const load = () => import(/* hidden */ 'fs/promises');`, 'seeks'],
    [`var fs = __require("fs");`, 'seeks'],
    [`const fs = process.getBuiltinModule('fs');`, 'seeks'],
    [`const fs = hidden.call(module, 'fs');`, 'seeks'],
    [`/* start */ require('worker_threads');`, 'seeks'],
    [`module.exports = require('reader');`, 'seeks'],
    [`module.exports = require('addon/binding.node');`, 'seeks'],
    [`module.exports = (name) => require('./drivers/' + name);`, 'seeks'],
    [`module.exports = () => require(process.cwd() + '/app.config.js');`, 'seeks'],
    [`module.exports = (name) => require(name);`, 'given'],
    ['export const load = (name) => import(`${name}`);', 'given'],
    [`const load = require; module.exports = (name) => load(name);`, 'given'],
    [`module.exports = (text) => text.trim();`, 'none'],
    [`/**\n * import fs from 'fs';\n */\n// require('fs');\nexports.a = 1;`, 'none'],
    [`class Printer { import(rule) { return rule; } print(rule) { return this.import(rule); } }`, 'none'],
    ['exports.print = (url) => `import(${url})`;', 'none'],
    [`try { require('not-installed'); } catch {}\nrequire('./index.js');`, 'none'],
    [`module.exports = require('jsdom');`, 'none'],
  ];
  const { root } = createRepository(
    Object.assign(
      { ...installed('reader', `require('fs');`), ...installed('jsdom', `require('fs');`) },
      { ...manifest('addon'), 'node_modules/addon/binding.node': '' },
      ...samples.map(([code = ''], index) => ({
        ...installed(`sample-${index}`, code),
        [`node_modules/sample-${index}/drivers/disk.js`]: `require('fs');`,
      })),
    ),
    { borrowModules: false },
  );

  test.each(samples.map((sample, index) => [...sample, `sample-${index}`]))(
    '%s: %s',
    async (_, files, name) => expect(await abilitiesIn(root, name)).toMatchObject({ files }),
  );
});

test('real packages are told apart', async () => {
  const { root } = createRepository({});
  expect(await abilitiesIn(root, 'zod')).toMatchObject({ files: 'none' });
  expect(await abilitiesIn(root, 'fastest-levenshtein')).toMatchObject({ files: 'none', connects: false });
  expect(await abilitiesIn(root, 'chokidar')).toMatchObject({
    files: 'seeks',
    evidence: 'chokidar loads fs',
  });
});

test('each entry is judged apart, under the runner’s conditions', async () => {
  const exports = { '.': { node: './plain.js', default: './disk.js' }, './disk': './disk.js' };
  const { root } = createRepository(
    {
      ...manifest('kit', '1.0.0', { exports }),
      'node_modules/kit/plain.js': '',
      'node_modules/kit/disk.js': `require('fs');`,
    },
    { borrowModules: false },
  );
  expect(await abilitiesIn(root, 'kit')).toMatchObject({ files: 'none' });
  expect(await abilitiesIn(root, 'kit/disk')).toMatchObject({ files: 'seeks' });
});

test('a library that seeks files connects only if some of its code does', async () => {
  const { root } = createRepository(
    {
      ...installed('reader', `require('fs');`),
      ...installed('client', `require('fs');\nrequire('transport');`),
      ...installed('transport', `require('http');`),
    },
    { borrowModules: false },
  );
  expect(await abilitiesIn(root, 'reader')).toMatchObject({ files: 'seeks', connects: false });
  expect(await abilitiesIn(root, 'client')).toMatchObject({ files: 'seeks', connects: true });
});

test('a package whose code cannot be found may do anything', async () => {
  const { root, write } = createRepository(manifest('kit'), { borrowModules: false });
  expect(await abilitiesIn(root, 'kit')).toMatchObject({ files: 'seeks' });
  expect(await abilitiesIn(root, 'absent')).toBeUndefined();
  write({ '.pnp.cjs': '' });
  expect(await abilitiesIn(root, 'absent')).toMatchObject({ files: 'seeks' });
});

test('an answer is kept until the version of a package behind it, or a patch, changes', async () => {
  const { root, write } = createRepository(
    { ...installed('kit', `require('inner');`), ...installed('inner', '') },
    { borrowModules: false },
  );
  expect(await abilitiesIn(root, 'kit')).toMatchObject({ files: 'none' });
  expect(readdirSync(join(root, '.nx/impact/libraries'))).toHaveLength(1);
  write(installed('inner', `require('fs');`));
  expect(await abilitiesIn(root, 'kit')).toMatchObject({ files: 'none' });
  write(manifest('inner', '1.0.1'));
  expect(await abilitiesIn(root, 'kit')).toMatchObject({ files: 'seeks' });
  write({ 'node_modules/inner/index.js': '', 'patches/inner+1.0.1.patch': '' });
  expect(await abilitiesIn(root, 'kit')).toMatchObject({ files: 'none' });
});
