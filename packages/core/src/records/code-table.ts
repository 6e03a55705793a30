// A test may lead to thousands of files, and a selection asks about the few that changed. So the files of a pack are one
// table, each question is put to the table once, and a record has one bit for each row.
import { memoise, once } from '../model/memoise';
import { blobIn, type CodeFile, type RecordedCode, type StoredCode } from '../model/recorded-code';
import type { Snapshot } from '../model/snapshot';

/** The files in the order of their paths, and for each record in turn its bits, in base 64. */
export type TableContent = readonly [rows: readonly CodeFile[], members: readonly string[]];

/** Up to this many paths are looked for in the list of a table's paths, before it is read. */
const FEW_PATHS = 16;

export function tabulate(codes: readonly RecordedCode[]): TableContent {
  const textOf = memoise((file: CodeFile) => JSON.stringify(file));
  const distinct = new Map<string, CodeFile>();
  for (const { files } of codes) for (const file of files) distinct.set(textOf(file), file);
  const rows = [...distinct.values()].sort(([a], [b]) => Number(a > b) - Number(a < b));
  const numbers = new Map(rows.map((row, number) => [textOf(row), number]));
  const members = codes.map(({ files }) => {
    const bits = Buffer.alloc(Math.ceil(rows.length / 8));
    for (const file of files) {
      const number = numbers.get(textOf(file)) ?? 0;
      bits[number >> 3] = (bits[number >> 3] ?? 0) | (1 << (number & 7));
    }
    return bits.toString('base64');
  });
  return [rows, members];
}

/** All the paths of a table, in one text that can be searched as it is. */
export function listPaths([rows]: TableContent): string {
  return ['', ...new Set(rows.map(([path]) => path)), ''].join('\n');
}

/** The code of a record that is in no pack yet. */
export function asStored(code: RecordedCode): StoredCode {
  const { files } = code;
  return {
    ...code,
    at: (wanted) => files.find(([path]) => path === wanted),
    among: (paths) => files.filter(([path]) => paths.has(path)),
    editedIn: (snapshot) => files.filter((file) => isEdited(file, snapshot)),
  };
}

export class CodeTable {
  private readonly content: () => TableContent;

  constructor(
    private readonly paths: string,
    read: () => TableContent,
  ) {
    this.content = once(read);
  }

  /** The code of the record at a place in the pack. Records that had equal files share them, and so what is worked out. */
  codeOf(place: number, rest: Omit<RecordedCode, 'files'>): StoredCode {
    const bits = once(() => Buffer.from(this.content()[1][place] ?? '', 'base64'));
    const own = (numbers: readonly number[]): CodeFile[] => {
      const files: CodeFile[] = [];
      for (const number of numbers) {
        const row = (bits()[number >> 3] ?? 0) & (1 << (number & 7)) ? this.content()[0][number] : undefined;
        if (row) files.push(row);
      }
      return files;
    };
    const all = once(() => own([...this.content()[0].keys()]));
    return {
      ...rest,
      get files() {
        return all();
      },
      at: (path) => own(this.rowsAt(path))[0],
      among: (paths) => own(this.rowsAmong(paths)),
      editedIn: (snapshot) => own(this.rowsEditedIn(snapshot)),
    };
  }

  private readonly rowsAt = memoise((path: string) => this.rowsAmong(new Set([path])));

  private readonly rowsAmong = memoise((paths: ReadonlySet<string>): number[] => {
    const mayHaveAny =
      paths.size > FEW_PATHS || [...paths].some((path) => this.paths.includes(`\n${path}\n`));
    return mayHaveAny ? this.rowsWhere(([path]) => paths.has(path)) : [];
  });

  private readonly rowsEditedIn = memoise((snapshot: Snapshot) =>
    this.rowsWhere((row) => isEdited(row, snapshot)),
  );

  private rowsWhere(isWanted: (row: CodeFile) => boolean): number[] {
    const numbers: number[] = [];
    this.content()[0].forEach((row, number) => isWanted(row) && numbers.push(number));
    return numbers;
  }
}

function isEdited([path, blob]: CodeFile, snapshot: Snapshot): boolean {
  return blobIn(snapshot, path) !== blob;
}
