import { createRepository, type Files } from '@nx-impact/testing/repository';
import { compareRevisions } from '../../snapshot/compare';
import { diffPackages } from '../diff';

// One workspace in every format. The root has `odd` 3, which uses `number`, and `alias`, which is another `number`.
// `libs/a` has its own `odd` 2, the workspace package `@ws/b`, `view`, and `render`, whose peer is `view`.
const original = { number: '6.0.0', alias: '4.0.0', ownOdd: '2.0.0', view: '1.0.0', b: '1.0.0', hash: 'aa' };
type Versions = typeof original;

const manifests = (v: Versions): Files => ({
  'package.json': JSON.stringify({ dependencies: { odd: '3.0.0', alias: `npm:number@${v.alias}` } }),
  'libs/a/package.json': JSON.stringify({
    dependencies: { odd: v.ownOdd, '@ws/b': '*', view: v.view, render: '1.0.0' },
  }),
  'libs/b/package.json': JSON.stringify({ name: '@ws/b', version: v.b }),
  'node_modules/render/package.json': JSON.stringify({ peerDependencies: { view: '*' } }),
});

const npm = (v: Versions) =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': {},
      'libs/b': { name: '@ws/b', version: v.b },
      'libs/a/node_modules/odd': { version: v.ownOdd },
      'node_modules/@ws/b': { resolved: 'libs/b', link: true },
      'node_modules/alias': { name: 'number', version: v.alias },
      'node_modules/number': { version: v.number, integrity: v.hash, dependencies: { odd: '*' } },
      'node_modules/odd': { version: '3.0.0', dependencies: { number: '*' } },
      'node_modules/render': { version: '1.0.0', peerDependencies: { view: '*' } },
      'node_modules/view': { version: v.view },
    },
  });

const pnpmImporters = (v: Versions, slash: string) => `
importers:
  .:
    dependencies:
      alias: {specifier: 'npm:number@${v.alias}', version: ${slash}number@${v.alias}}
      odd: {specifier: 'catalog:', version: 3.0.0}
  libs/a:
    devDependencies:
      '@ws/b': {specifier: 'workspace:^${v.b}', version: 'link:../b'}
      odd: {specifier: ${v.ownOdd}, version: ${v.ownOdd}}
      render: {specifier: 1.0.0, version: 1.0.0(view@${v.view})}
      view: {specifier: ${v.view}, version: ${v.view}}
  libs/b: {}`;

const pnpmGraph = (v: Versions, slash: string, resolution: string) => `
  ${slash}number@${v.alias}: {}
  ${slash}number@${v.number}: {${resolution} dependencies: {odd: 3.0.0}}
  ${slash}odd@${v.ownOdd}: {}
  ${slash}odd@3.0.0: {dependencies: {number: ${v.number}}}
  ${slash}render@1.0.0(view@${v.view}): {dependencies: {view: ${v.view}}}
  ${slash}view@${v.view}: {}`;

const pnpm6 = (v: Versions) => `lockfileVersion: '6.0'${pnpmImporters(v, '/')}
packages:${pnpmGraph(v, '/', `resolution: {integrity: ${v.hash}},`)}`;

const pnpm9 = (v: Versions) => `---
lockfileVersion: '9.0'
importers: {.: {configDependencies: {}}}
---
lockfileVersion: '9.0'${pnpmImporters(v, '')}
packages:
  number@${v.number}: {resolution: {integrity: ${v.hash}}}
snapshots:${pnpmGraph(v, '', '')}`;

const classic = (v: Versions) => `# yarn lockfile v1

"alias@npm:number@${v.alias}":
  version "${v.alias}"

number@*, number@^6:
  version "${v.number}"
  integrity ${v.hash}
  dependencies:
    odd "3.0.0"

odd@${v.ownOdd}:
  version "${v.ownOdd}"

odd@3.0.0:
  version "3.0.0"
  dependencies:
    number "^6"

render@1.0.0:
  version "1.0.0"

view@${v.view}:
  version "${v.view}"
`;

const berry = (v: Versions) => `__metadata: {version: 8}
"@ws/a@workspace:libs/a":
  version: 0.0.0-use.local
  resolution: "@ws/a@workspace:libs/a"
  dependencies: {"@ws/b": "npm:^${v.b}", odd: "npm:${v.ownOdd}", render: "npm:1.0.0", view: "npm:${v.view}"}
"@ws/b@npm:^${v.b}, @ws/b@workspace:libs/b": {version: 0.0.0-use.local, resolution: "@ws/b@workspace:libs/b"}
"alias@npm:number@${v.alias}": {version: ${v.alias}, resolution: "number@npm:${v.alias}"}
"number@npm:^6": {version: ${v.number}, resolution: "number@git:n#commit=${v.hash}", dependencies: {odd: 3.0.0}}
"odd@npm:${v.ownOdd}": {version: ${v.ownOdd}, resolution: "odd@npm:${v.ownOdd}"}
"odd@npm:3.0.0": {version: 3.0.0, resolution: "odd@npm:3.0.0", dependencies: {number: "npm:^6"}}
"render@npm:1.0.0": {version: 1.0.0, resolution: "render@npm:1.0.0", peerDependencies: {view: "*"}}
"view@npm:${v.view}": {version: ${v.view}, resolution: "view@npm:${v.view}"}
"ws@workspace:.":
  version: 0.0.0-use.local
  resolution: "ws@workspace:."
  dependencies: {alias: "npm:number@${v.alias}", odd: "npm:3.0.0"}
`;

const bun = (v: Versions) => `{
  "lockfileVersion": 1,
  "workspaces": { "": {}, "libs/a": { "name": "@ws/a" }, "libs/b": { "name": "@ws/b", "version": "${v.b}" }, },
  "packages": {
    "@ws/a": ["@ws/a@workspace:libs/a"],
    "@ws/b": ["@ws/b@workspace:libs/b"],
    "alias": ["number@${v.alias}", "", {}, "sha"],
    "number": ["number@${v.number}", "", { "dependencies": { "odd": "*" } }, "${v.hash}"],
    "odd": ["odd@3.0.0", "", { "dependencies": { "number": "^6" } }, "sha"],
    "render": ["render@1.0.0", "", { "peerDependencies": { "view": "*" } }, "sha"],
    "view": ["view@${v.view}", "", {}, "sha"],
    "@ws/a/odd": ["odd@${v.ownOdd}", "", {}, "sha"],
  }
}`;

describe.each([
  ['npm', 'package-lock.json', npm],
  ['pnpm 8', 'pnpm-lock.yaml', pnpm6],
  ['pnpm', 'pnpm-lock.yaml', pnpm9],
  ['Yarn 1', 'yarn.lock', classic],
  ['Yarn', 'yarn.lock', berry],
  ['Bun', 'bun.lock', bun],
])('%s', (_, file, lockOf) => {
  const files = (versions: Versions) => ({ ...manifests(versions), [file]: lockOf(versions) });
  const { root, write } = createRepository(files(original), { borrowModules: false });
  const diffAfter = async (changed: Files) => {
    write({ ...files(original), ...changed });
    return diffPackages(await compareRevisions(root, { base: 'main', head: '' }, 'main'));
  };
  const imports = ['root odd', 'root alias', 'libs/a odd', 'libs/a render', 'libs/a @ws/b', 'libs/b odd'];

  test.each<[string, Partial<Versions>, string[], string]>([
    [
      'a transitive upgrade',
      { number: '6.1.0' },
      ['root odd', 'libs/b odd'],
      'number 6.0.0 → 6.1.0, used by odd',
    ],
    ['other content', { hash: 'bb' }, ['root odd', 'libs/b odd'], 'number 6.0.0 has other content'],
    ['an upgrade behind an alias', { alias: '5.0.0' }, ['root alias'], '4.0.0 → 5.0.0'],
    ["an upgrade of one project's copy", { ownOdd: '2.1.0' }, ['libs/a odd'], 'odd 2.0.0 → 2.1.0'],
    ['an upgrade of a peer', { view: '1.1.0' }, ['libs/a render'], 'view 1.0.0 → 1.1.0'],
  ])('%s changes only the imports that reach it', async (_, versions, expected, note) => {
    const diff = await diffAfter(files({ ...original, ...versions }));
    const changeOf = (text: string) => diff.changeOf(`${text.split(' ')[0]}/src/x.ts`, text.split(' ')[1]!);
    expect(imports.filter(changeOf)).toEqual(expected);
    expect(changeOf(expected[0]!)).toEqual({ file, note: expect.stringContaining(note) });
    expect(diff).toMatchObject({ any: true, explained: new Set([file]), unreadable: undefined });
  });

  test('a release of a workspace package, saved with CRLF and a byte-order mark, changes no package', async () => {
    const released = { ...original, b: '2.0.0' };
    const diff = await diffAfter({
      ...files(released),
      [file]: `\uFEFF${lockOf(released).replaceAll('\n', '\r\n')}`,
    });
    expect(diff).toMatchObject({ any: false, explained: new Set([file]) });
  });

  test('a lockfile with conflict markers changes every package', async () => {
    const diff = await diffAfter({ [file]: `<<<<<<< ours\n${lockOf(original)}\n=======\n>>>>>>> theirs\n` });
    expect(diff.unreadable?.file).toBe(file);
    expect(diff.changeOf('x.ts', 'anything')?.file).toBe(file);
  });
});
