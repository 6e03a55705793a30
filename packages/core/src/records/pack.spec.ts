import fc from 'fast-check';
import { asStored } from './code-table';
import { pack, unpack } from './pack';

const PATHS = Array.from({ length: 24 }, (_, i) =>
  i === 0 ? 'a\nb.ts' : `${'é'.repeat(i % 3)}${i}.ts`,
).sort();
const blob = fc.constantFrom('old', 'new');
const somePaths = fc.subarray(PATHS);
const files = somePaths.chain((paths) =>
  fc.tuple(...paths.map((path) => blob.map((id) => [path, id, 'loaded', ['f/0'], 'ran', 'shape']))),
);

test('a packed record answers as the list of its files does', () => {
  const property = fc.property(fc.array(files, { maxLength: 4 }), somePaths, (lists, asked) => {
    const marks = { key: [['key', '1']], marks: [['read a', '2']], packages: [] };
    const records = lists.map((each) => ({ ...marks, code: { files: each, layout: 'l', footprint: 'f' } }));
    const snapshot = { files: new Map(asked.map((path) => [path, { blob: 'new' }])) };
    const answersOf = (code) => [
      code.among(new Set(asked)),
      code.editedIn(snapshot),
      PATHS.map((path) => code.at(path)),
      code.files,
    ];
    const unpacked = unpack(pack(records));

    expect(unpacked.map(({ code }) => answersOf(code))).toEqual(
      records.map(({ code }) => answersOf(asStored(code))),
    );
    expect(JSON.parse(JSON.stringify(unpacked))).toEqual(records);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
