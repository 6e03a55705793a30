import { createHash } from 'node:crypto';

// A library is 6 folders. A folder is 32 modules, 8 tests and a barrel. With its configs, that is 250 files.
const foldersPerLibrary = 6;
const modulesPerFolder = 32;
const modulesPerTest = 4;
const filesPerLibrary = 250;
const librariesUsed = 4;

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const range = (length: number) => Array.from({ length }, (_, i) => i);

/** The files of a layered workspace. The same size and seed give the same bytes. */
export function workspaceFiles(size: number, seed: number): Map<string, string> {
  let draws = 0;
  const random = () => createHash('sha1').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  /** Below `count`, and mostly near 0: a few libraries and functions are used by nearly everything. */
  const popular = (count: number) => Math.floor(count * random() ** 3);
  const libraries = range(Math.max(1, Math.round(size / filesPerLibrary)));
  const aliases = libraries.map((library) => [`@ws/lib${library}`, [`./libs/lib${library}/src/index.ts`]]);
  const files = new Map([
    ['.gitignore', 'node_modules\n.nx\n'],
    ['package.json', json({ name: 'generated', private: true, devDependencies: { nx: '*' } })],
    ['nx.json', json({ pluginsConfig: { '@nx/js': { analyzeSourceFiles: true } } })],
    ['tsconfig.base.json', json({ compilerOptions: { paths: Object.fromEntries(aliases) } })],
  ]);

  for (const library of libraries) {
    const root = `libs/lib${library}`;
    const used = library === 0 ? [] : range(librariesUsed).map(() => popular(library));
    for (const [name, text] of libraryConfigs(library)) files.set(`${root}/${name}`, text);
    files.set(`${root}/src/index.ts`, barrel('part', foldersPerLibrary));
    for (const folder of range(foldersPerLibrary)) {
      files.set(`${root}/src/part${folder}/index.ts`, barrel('module', modulesPerFolder));
      for (const module of range(modulesPerFolder)) {
        const imports = new Map<string, string>();
        if (module > 0) {
          const sibling = popular(module);
          imports.set(idOf(library, folder, sibling), `./module${sibling}`);
        }
        if (folder > 0 && random() < 0.5) {
          const other = popular(folder);
          imports.set(idOf(library, other, popular(modulesPerFolder)), `../part${other}`);
        }
        for (const other of used.filter(() => random() < 0.3)) {
          imports.set(idOf(other, popular(foldersPerLibrary), popular(modulesPerFolder)), `@ws/lib${other}`);
        }
        const id = idOf(library, folder, module);
        const path = `${root}/src/part${folder}/module${module}`;
        files.set(`${path}.ts`, moduleText(id, imports));
        if (module % modulesPerTest === modulesPerTest - 1)
          files.set(`${path}.spec.ts`, testText(id, module));
      }
    }
  }
  return files;
}

function idOf(library: number, folder: number, module: number) {
  return `L${library}P${folder}M${module}`;
}

function barrel(name: string, count: number) {
  return range(count)
    .map((i) => `export * from './${name}${i}';\n`)
    .join('');
}

function libraryConfigs(library: number) {
  const test = { command: 'jest', options: { cwd: '{projectRoot}' }, cache: true };
  const jest = {
    transform: { '\\.ts$': ['@swc/jest', { swcrc: false, jsc: { parser: { syntax: 'typescript' } } }] },
    moduleNameMapper: { '^@ws/(.*)$': '<rootDir>/../$1/src/index.ts' },
  };
  return Object.entries({
    'project.json': json({ name: `lib${library}`, targets: { test } }),
    'jest.config.js': `module.exports = ${json(jest)}`,
    'tsconfig.json': json({ extends: '../../tsconfig.base.json', include: ['src'] }),
  });
}

function moduleText(id: string, imports: ReadonlyMap<string, string>) {
  return `${[...imports].map(([other, from]) => `import { score${other} } from '${from}';\n`).join('')}
export interface Item${id} {
  readonly label: string;
  readonly weight: number;
}

export const limits${id} = { lowest: 0, highest: 100 };

function clamp(value: number): number {
  return Math.min(limits${id}.highest, Math.max(limits${id}.lowest, value));
}

export function score${id}(depth: number): number {
  if (depth <= 0) return 1;
  return clamp(${['depth', ...[...imports.keys()].map((other) => `score${other}(depth - 1)`)].join(' + ')});
}

export const describe${id} = (items: readonly Item${id}[]): string =>
  items
    .filter((item) => item.weight > limits${id}.lowest)
    .map(({ label, weight }) => label + ': ' + weight.toFixed(1))
    .join(', ');

export class Store${id} {
  private readonly items = new Map<string, Item${id}>();

  add(label: string): void {
    this.items.set(label, { label, weight: score${id}(2) });
  }

  summary(): string {
    return describe${id}([...this.items.values()]);
  }
}
`;
}

function testText(id: string, module: number) {
  return `import { Store${id} } from './module${module}';

test('a store lists what was added', () => {
  const store = new Store${id}();
  store.add('first');
  expect(store.summary()).toContain('first');
});
`;
}
