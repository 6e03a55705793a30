import { unescape } from 'node:querystring';
import type { Frame } from '../../model/language';
import { pathsIn } from '../trace-paths';
import { EXTENSIONS } from './extensions';

/** The lines in which a path has a start and an end, and so may hold spaces. */
const DELIMITED = [
  // V8, with and without the function's name.
  /^\s*at (?:async |new )?[^(/\\]* \((.+):(\d+):\d+\)(?: \{)?$/,
  /^\s*at (?:async )?(.+):(\d+):\d+(?: \{)?$/,
  // Firefox and Safari.
  /^[^\s@]*@(\w+:\/\/.+):(\d+):\d+$/,
];

export function frames(trace: string): Frame[] {
  return trace
    .split('\n')
    .flatMap((text): Frame[] => {
      const [, path, line] = DELIMITED.map((pattern) => pattern.exec(text.trimEnd())).find(Boolean) ?? [];
      return path ? [{ path, line: Number(line) }] : pathsIn(text, EXTENSIONS);
    })
    .filter(({ path }) => !/(^|[/\\])node_modules[/\\]|^node:/.test(path))
    .map(({ path, line }) => ({
      path: path.includes('://') ? unescape(path).replace(/\?.*/, '') : path,
      line,
    }));
}
