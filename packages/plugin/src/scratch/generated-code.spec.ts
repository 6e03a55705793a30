import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { createRepository, scratchFolder, type Files } from '@nx-impact/testing/repository';
import { withScratch } from '../audit/scratch';
import { toWorkspace } from '../workspace/convert';
import { withCommitCheckedOut } from './commit';
import { separateGeneratedCode } from './generated-code';

const json = JSON.stringify;
const published = (name: string, code: string, manifest = {}): Files => ({
  [`node_modules/${name}/package.json`]: json({ name, version: '1.0.0', ...manifest }),
  [`node_modules/${name}/index.js`]: code,
});
const CLIENT = 'node_modules/.prisma/client.js';
const GENERATED = [
  CLIENT,
  'api/generated/types.js',
  'node_modules/kit/icons.js',
  'node_modules/sdk/api.js',
  'node_modules/theme/colours.js',
];

const { root, git, write } = createRepository(
  {
    '.gitignore': 'node_modules\ngenerated\n.env\n',
    'package.json': json({
      scripts: { codegen: 'dotenv -e .env -- make-types api/spec.yml api/generated node_modules/sdk/api.js' },
    }),
    'api/spec.yml': 'one',
    'db/schema.prisma': 'generator client {\n  provider = "prisma-client-js"\n}\n',
    'icons/list.json': '[]',
    'icons/index.js': '',
  },
  { borrowModules: false },
);
write({
  ...Object.fromEntries([...GENERATED, '.env'].map((path) => [path, `module.exports = 'theirs';`])),
  ...published('@prisma/client', `module.exports = require('.prisma/client');`),
  ...published('adapter', `module.exports = require('@prisma/client');`, {
    peerDependencies: { '@prisma/client': '*' },
  }),
  ...published('kit', ''),
  ...published('sdk', ''),
  ...published('theme', ''),
});
afterEach(() => void git('checkout', '.'));

function inScratch<Result>(edits: Files, look: (scratch: string, sources: string[]) => Result) {
  write(edits);
  const commit = git('rev-parse', 'HEAD');
  const draw = {
    executor: 'nx:run-commands',
    options: { command: 'draw' },
    outputs: ['{workspaceRoot}/node_modules/kit/icons.js'],
  };
  const paint = { executor: 'nx:run-commands', options: { command: 'paint node_modules/theme/colours.js' } };
  const targets = { draw, paint, test: { dependsOn: ['paint'] } };
  const icons = { name: 'icons', type: 'lib' as const, data: { root: 'icons', targets } };
  return withCommitCheckedOut({ root, commit, differing: Object.keys(edits) }, async (scratch) => {
    const workspace = toWorkspace({ nodes: { icons }, dependencies: { icons: [] } }, {}, scratch);
    return look(scratch, await separateGeneratedCode(root, commit, workspace));
  });
}

test.each([
  ['db/schema.prisma', [CLIENT]],
  // A script does not say which of the unpublished packages are its own.
  ['api/spec.yml', [CLIENT, 'api/generated/types.js', 'node_modules/sdk/api.js']],
  ['icons/list.json', ['node_modules/kit/icons.js']],
  ['icons/index.js', []],
])('with an uncommitted edit to %s, the scratch checkout lacks %j', async (path, lacking) => {
  const edits = { [path]: `${readFileSync(join(root, path), 'utf8')} ` };
  await inScratch(edits, (scratch, sources) => {
    const lent = [...GENERATED, '.env', 'node_modules/kit/index.js'];
    expect(lent.filter((file) => !existsSync(join(scratch, file)))).toEqual(lacking);
    expect(sources).toEqual(lacking.length > 0 ? [path] : []);
  });
  expect(GENERATED.filter((file) => !existsSync(join(root, file)))).toEqual([]);
});

test("what is generated again there is what packages load, and stays out of the user's install", async () => {
  const loaded = (cwd: string) =>
    execFileSync(process.execPath, ['-p', `require('adapter')`], { cwd, encoding: 'utf8' });
  await inScratch({}, (scratch) => {
    for (const file of GENERATED) writeFileSync(join(scratch, file), `module.exports = 'again';`);
    expect(loaded(scratch)).toBe('again\n');
  });
  expect(GENERATED.filter((file) => readFileSync(join(root, file), 'utf8').includes('again'))).toEqual([]);
});

test('nor does an audit write to an install that the checkout links to', async () => {
  const install = scratchFolder();
  mkdirSync(join(install, '.prisma'));
  const linking = createRepository({ '.gitignore': 'node_modules' }, { borrowModules: false });
  symlinkSync(install, join(linking.root, 'node_modules'));
  await withScratch(await openSnapshot(linking.root), new Set(['.prisma']), async (scratch) => {
    for (const file of [CLIENT, 'node_modules/new.js']) writeFileSync(join(scratch.root, file), '');
  });
  expect(readdirSync(install, { recursive: true })).toEqual(['.prisma']);
});
