// Babel's counters are placed in the source, which is at hand whatever compiled it, and whichever cache served that.
import { readFileSync } from 'node:fs';
import {
  LEAST_UPPER_BOUND,
  originalPositionFor,
  TraceMap,
  type SourceMapInput,
} from '@jridgewell/trace-mapping';
import { outlineOf, shortDigest, type FileCounters, type Outline } from '../../coverage';

export interface FileCoverage extends FileCounters {
  /** If the counters are placed in compiled code. */
  readonly inputSourceMap?: SourceMapInput | undefined;
}

type Location = FileCounters['statementMap'][string];

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** The files of the workspace as they are now, each read and parsed once. */
export class Sources {
  private readonly texts = new Map<string, string>();
  private readonly outlines = new Map<string, Outline | undefined>();

  constructor(readonly root: string) {}

  printOf(path: string): string {
    return shortDigest(this.textOf(path));
  }

  /** What cannot be outlined, such as a template, has to stay as it is. */
  loadingOf(path: string, imports: string): string {
    return shortDigest(`${this.outlineOf(path)?.shape.effects ?? this.printOf(path)} ${imports}`);
  }

  outlineOf(path: string): Outline | undefined {
    // Babel takes JSX in any `.js` file.
    const name = path.replace(/\.js$/, '.jsx');
    return SCRIPT.test(path) ? this.outlineOfCode(this.textOf(path), name) : undefined;
  }

  outlineOfCode(code: string, name?: string): Outline | undefined {
    const key = `${name} ${code}`;
    if (!this.outlines.has(key)) this.outlines.set(key, outlineOf(code, this.root, name));
    return this.outlines.get(key);
  }

  private textOf(path: string): string {
    const text = this.texts.get(path) ?? readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
    this.texts.set(path, text);
    return text;
  }
}

/** The places of a file's counters in its source. Like Istanbul, it leaves out those that the compiler made up. */
export function placesInSource(
  file: FileCoverage,
): Pick<FileCounters, 'statementMap' | 'fnMap' | 'branchMap'> {
  const { inputSourceMap, statementMap, fnMap, branchMap } = file;
  if (!inputSourceMap) return { statementMap, fnMap, branchMap };
  const map = new TraceMap(inputSourceMap);
  const locate = ({ start }: Location): Location[] => {
    const before = originalPositionFor(map, start);
    const { line, column } =
      before.line === null ? originalPositionFor(map, { ...start, bias: LEAST_UPPER_BOUND }) : before;
    return line === null ? [] : [{ start: { line, column } }];
  };
  const locateAll = (entries: FileCounters['fnMap']) =>
    Object.fromEntries(
      Object.entries(entries).flatMap(([id, { loc }]) => locate(loc).map((at) => [id, { loc: at }])),
    );
  const statements = Object.entries(statementMap).flatMap(([id, loc]) => locate(loc).map((at) => [id, at]));
  return {
    statementMap: Object.fromEntries(statements),
    fnMap: locateAll(fnMap),
    branchMap: locateAll(branchMap),
  };
}
