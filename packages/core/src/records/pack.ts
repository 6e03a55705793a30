// The tests of one target depend on much the same things, so a pack holds each of them once, and records hold numbers.
import type { CodeFile } from '../model/recorded-code';
import type { Mark, TestRecord } from './record';

type PackedRecord = Omit<TestRecord, 'key' | 'marks' | 'packages' | 'code'> & {
  readonly key: number[];
  readonly marks: number[];
  readonly packages: number[];
  readonly code: Omit<TestRecord['code'], 'files'> & { readonly files: number[] };
};

export function pack(records: readonly TestRecord[]): string {
  const numbers = new Map<string, number>();
  const numberOf = (entry: Mark | CodeFile): number => {
    const text = JSON.stringify(entry);
    const number = numbers.get(text) ?? numbers.size;
    numbers.set(text, number);
    return number;
  };
  const packed = records.map((record): PackedRecord => ({
    ...record,
    key: record.key.map(numberOf),
    marks: record.marks.map(numberOf),
    packages: record.packages.map(numberOf),
    code: { ...record.code, files: record.code.files.map(numberOf) },
  }));
  return `[[${[...numbers.keys()].join()}],${JSON.stringify(packed)}]`;
}

/** Records that had equal entries share them again, so what is worked out for one serves all. */
export function unpack(text: string): TestRecord[] {
  const [table, packed] = JSON.parse(text) as [unknown[], PackedRecord[]];
  const entriesAt = <Entry>(numbers: readonly number[]): Entry[] =>
    numbers.map((number) => table[number] as Entry);
  return packed.map((record) => ({
    ...record,
    key: entriesAt<Mark>(record.key),
    marks: entriesAt<Mark>(record.marks),
    packages: entriesAt<Mark>(record.packages),
    code: { ...record.code, files: entriesAt<CodeFile>(record.code.files) },
  }));
}
