import type { Frame } from '../../model/language';
import { pathsIn } from '../trace-paths';

/** The module cache, and the standard library's frames that every panic has. */
const LIBRARY = /\/pkg\/mod\/|\/src\/(runtime|testing|reflect|sync|net\/http)\//;

/** A panic gives each place a line of its own after a tab. `go test` prints a bare file name. */
export function frames(trace: string): Frame[] {
  return trace
    .split('\n')
    .flatMap((text): Frame[] => {
      const [, path, line] = /\t([^\t]+\.go):(\d+)( \+0x\w+.*)?$/.exec(text) ?? [];
      return path ? [{ path, line: Number(line) }] : pathsIn(text, ['.go']);
    })
    .filter(({ path }) => !LIBRARY.test(path));
}
