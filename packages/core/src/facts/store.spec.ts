import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { scratchFolder } from '@nx-impact/testing/repository';
import { createLine, decodePack, encodePack, valueOf } from './pack';
import { factsOf, FactsStore } from './store';

const limits = { staleBytes: 1000, packBytes: 4000, smallPacks: 3 };
const lineOf = (key: string) => createLine(key, JSON.stringify(key.padEnd(90)));
const keys = (prefix: string, count: number) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

function workspace() {
  const root = scratchFolder();
  const folder = join(root, '.nx/impact/facts');
  const open = (version = '1') => {
    const store = new FactsStore(root, version, limits);
    store.refresh();
    return store;
  };
  return { root, folder, open, files: () => readdirSync(folder).map((name) => join(folder, name)) };
}

test('a pack gives back any facts, and nothing once it is cut or altered', () => {
  const property = fc.property(fc.array(fc.jsonValue(), { minLength: 1 }), fc.nat(), (values, position) => {
    const pack = encodePack(values.map((value, i) => createLine(`key${i}`, JSON.stringify(value))));
    expect(JSON.stringify(decodePack(pack).map(valueOf))).toBe(JSON.stringify(values));
    expect(decodePack(pack.subarray(0, position % pack.length))).toEqual([]);
    pack[position % pack.length]! ^= 1;
    expect(decodePack(pack)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test('edits add small packs, which are merged while the large one stays', () => {
  const { open, files } = workspace();
  open().save(keys('cold', 30).map(lineOf));
  const [large] = files();
  for (const key of keys('edit', 6)) {
    const store = open();
    store.save([lineOf(key)]);
    store.tidy();
    expect(files().length).toBeLessThanOrEqual(limits.smallPacks + 1);
  }
  expect(files()).toContain(large);
  const store = open();
  expect([...keys('cold', 30), ...keys('edit', 6)].filter((key) => !store.get(key))).toEqual([]);
});

test('pruning keeps all that is current, and the newest of the rest', () => {
  const { open, files } = workspace();
  const store = open();
  store.save([...keys('current', 100), ...keys('stale', 100)].map(lineOf));
  store.prune(() => new Set(keys('current', 100)));
  const after = open();
  expect(keys('current', 100).filter((key) => !after.get(key))).toEqual([]);
  expect(keys('stale', 100).filter((key) => after.get(key))).toEqual([
    'stale96',
    'stale97',
    'stale98',
    'stale99',
  ]);
  expect(files().reduce((size, file) => size + statSync(file).size, 0)).toBeLessThan(11_000);
});

test('a long-lived process keeps its objects when another one merges the packs', () => {
  const { open } = workspace();
  const daemon = open();
  daemon.save([createLine('a', '{}')]);
  const facts = factsOf(daemon.get('a')!);
  const command = open();
  for (const key of keys('edit', 4)) command.save([lineOf(key)]);
  command.tidy();
  daemon.refresh();
  expect(factsOf(daemon.get('a')!)).toBe(facts);
  expect(daemon.get('edit3')).toBeDefined();
});

test('packs that are cut short, from another version or left half-written are ignored, then removed', () => {
  const { open, files, folder } = workspace();
  open().save([lineOf('cut')]);
  const [cut] = files();
  const whole = readFileSync(cut!);
  writeFileSync(cut!, whole.subarray(0, 50));
  writeFileSync(`${cut}.123`, whole);
  utimesSync(`${cut}.123`, 1, 1);
  writeFileSync(join(folder, 'being-written.pack.456'), '');
  open('2').save([lineOf('foreign')]);
  const store = open();
  expect([store.get('cut'), store.get('foreign')]).toEqual([undefined, undefined]);
  store.tidy();
  expect(readdirSync(folder)).toEqual(['being-written.pack.456']);
});

test('the cache hides itself from git', () => {
  const { root, open } = workspace();
  expect(open().save([lineOf('a')])).toBe(true);
  expect(readFileSync(join(root, '.nx/impact/.gitignore'), 'utf8')).toBe('*\n');
});

test('a cache that cannot be written is no error', () => {
  const { root, open } = workspace();
  mkdirSync(join(root, '.nx'));
  writeFileSync(join(root, '.nx/impact'), 'not a folder');
  const store = open();
  expect(store.save([lineOf('a')])).toBe(false);
  store.tidy();
});
