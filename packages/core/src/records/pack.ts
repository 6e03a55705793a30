// The tests of one target depend on much the same things, so a pack holds each of them once, and records hold numbers.
// It has two compressed parts, after the length of the first. The second has the code, and most selections leave it shut.
import { gunzipSync, gzipSync } from 'node:zlib';
import type { RecordedCode, StoredCode } from '../model/recorded-code';
import { CodeTable, listPaths, type TableContent, tabulate } from './code-table';
import type { Mark, TestRecord } from './record';

export type StoredRecord = Omit<TestRecord, 'code'> & { readonly code: StoredCode };

type PackedRecord = Omit<TestRecord, 'key' | 'marks' | 'packages' | 'code'> & {
  readonly key: number[];
  readonly marks: number[];
  readonly packages: number[];
  readonly code: Omit<RecordedCode, 'files'>;
};

type Head = readonly [marks: readonly Mark[], records: readonly PackedRecord[], paths: string];

const LENGTH_BYTES = 4;

export function pack(records: readonly TestRecord[]): Buffer {
  const marks: Mark[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (mark: Mark): number => {
    const text = mark.join('\0');
    const number = numbers.get(text) ?? marks.push(mark) - 1;
    numbers.set(text, number);
    return number;
  };
  const packed = records.map((record): PackedRecord => ({
    ...record,
    key: record.key.map(numberOf),
    marks: record.marks.map(numberOf),
    packages: record.packages.map(numberOf),
    code: { layout: record.code.layout, footprint: record.code.footprint },
  }));
  const table = tabulate(records.map(({ code }) => code));
  const head = compress([marks, packed, listPaths(table)]);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(head.length);
  return Buffer.concat([length, head, compress(table)]);
}

/** Records that had equal entries share them again, so what is worked out for one serves all. */
export function unpack(bytes: Buffer): StoredRecord[] {
  const endOfHead = LENGTH_BYTES + bytes.readUInt32BE();
  const [marks, packed, paths] = expand<Head>(bytes.subarray(LENGTH_BYTES, endOfHead));
  const table = new CodeTable(paths, () => expand<TableContent>(bytes.subarray(endOfHead)));
  const marksAt = (numbers: readonly number[]): Mark[] => numbers.map((number) => marks[number] as Mark);
  return packed.map((record, place) => ({
    ...record,
    key: marksAt(record.key),
    marks: marksAt(record.marks),
    packages: marksAt(record.packages),
    code: table.codeOf(place, record.code),
  }));
}

function compress(part: Head | TableContent): Buffer {
  return gzipSync(JSON.stringify(part));
}

function expand<Part>(bytes: Buffer): Part {
  return JSON.parse(gunzipSync(bytes).toString()) as Part;
}
