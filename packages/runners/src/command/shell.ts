import { parse } from 'shell-quote';

/** One command of a shell line. */
export interface Words {
  readonly words: readonly string[];
  /** False if what runs depends on the shell: a variable, an unquoted glob, a pipe or a redirection. */
  readonly plain: boolean;
  /** The unquoted globs of the line, if they are all that keeps it from being plain. */
  readonly shellGlobs?: readonly string[];
}

export function splitCommands(line: string): Words[] {
  // Every target's command passes through here, and most have nothing for the parser to do.
  if (/^ *\w[\w =./:@,+-]*$/.test(line)) return [{ words: line.trim().split(/ +/), plain: true }];
  let plain = !/[`\n]/.test(line.trim());
  const commands: string[][] = [[]];
  const shellGlobs: string[] = [];
  for (const token of tokens(line, () => (plain = false))) {
    if (typeof token === 'string') commands.at(-1)!.push(token);
    else if ('pattern' in token) commands.at(-1)!.push(token.pattern);
    else commands.push([]);
    // A glob in a flag's value matches no file, so the shell leaves it alone.
    const literal = typeof token === 'string' || ('pattern' in token && token.pattern.startsWith('--'));
    if (!literal && 'pattern' in token) shellGlobs.push(token.pattern);
    else if (!literal && !('comment' in token) && token.op !== '&&') plain = false;
  }
  const doubt = plain && shellGlobs.length > 0 ? { plain: false, shellGlobs } : { plain };
  return commands.filter((words) => words.length > 0).map((words) => ({ words, ...doubt }));
}

function tokens(line: string, onDoubt: () => void) {
  const expand = (name: string) => {
    // A `$` that ends a regular expression names no variable.
    if (name) onDoubt();
    return `$${name}`;
  };
  try {
    return parse(line, expand);
  } catch {
    // The parser refuses some substitutions. The words are still enough to tell which runner is meant.
    onDoubt();
    return line.split(/\s+/);
  }
}
