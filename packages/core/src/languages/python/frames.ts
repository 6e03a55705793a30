import type { Frame } from '../../model/language';
import { pathsIn } from '../trace-paths';

const LIBRARY = /[/\\](site-packages|dist-packages|lib(64)?[/\\]python\d[\d.]*|Python\d+[/\\]Lib)[/\\]/;

/** A traceback quotes its paths. Those of pytest stand alone. */
export function frames(trace: string): Frame[] {
  return trace
    .split('\n')
    .flatMap((text): Frame[] => {
      const [, path, line] = /File "([^"]+\.py)", line (\d+)/.exec(text) ?? [];
      return path ? [{ path, line: Number(line) }] : pathsIn(text, ['.py']);
    })
    .filter(({ path }) => !LIBRARY.test(path));
}
