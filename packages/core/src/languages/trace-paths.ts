import { extname } from 'node:path';
import type { Frame } from '../model/language';

/** The paths without spaces in a text that have one of these extensions, as in `src/cart.rb:12`. */
export function pathsIn(text: string, extensions: readonly string[]): Frame[] {
  return text.split(/[\s"'`<>|,;=]+/).flatMap((word) => {
    const unwrapped = word.replace(/^[([]+|(?<=\w)[)\].:]{1,4}$/g, '');
    const [, path = '', line] = /^(.*?\.\w+)(?:[:(](\d+)|::|$)/.exec(unwrapped) ?? [];
    return extensions.includes(extname(path)) ? [{ path, line: line ? Number(line) : undefined }] : [];
  });
}
