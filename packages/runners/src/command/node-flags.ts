/** The flags of Node that name a module to load first. */
export const PRELOAD_FLAG = /^(-r|--require|--import|--(experimental[-_])?loader)$/;
/** The flags that name a file of variables or of further flags. */
export const FILE_FLAG = /^--(env[-_]file([-_]if[-_]exists)?|experimental[-_]config[-_]file)$/;
export const CONDITION_FLAG = /^(-C|--conditions)$/;

export interface NodeFlag {
  readonly name: string;
  readonly value: string | undefined;
}

/** Whether the next word is the flag's value, as in `--require ./setup.js`. */
export function takesNextWord(flag: string): boolean {
  return [PRELOAD_FLAG, FILE_FLAG, CONDITION_FLAG].some((kind) => kind.test(flag));
}

export function flagsIn(words: readonly string[]): NodeFlag[] {
  const flags: NodeFlag[] = [];
  const remaining = [...words];
  for (let word = remaining.shift(); word !== undefined; word = remaining.shift()) {
    const [, name = word, value] = /^(-[^=]+)=(.*)$/s.exec(word) ?? [];
    flags.push({ name, value: value ?? (takesNextWord(name) ? remaining.shift() : undefined) });
  }
  return flags;
}

/** The words of `NODE_OPTIONS`, in which only spaces and double quotes are special. */
export function wordsOfNodeOptions(text = ''): string[] {
  const words = text.match(/(?:"(?:\\.|[^"\\])*"|[^ "])+/g) ?? [];
  return words.map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"/g, (_, inner) => inner.replace(/\\(.)/g, '$1')),
  );
}

export function toNodeOptions(flags: readonly NodeFlag[]): string {
  const quoted = (word: string) => (/[ "]/.test(word) ? `"${word.replace(/["\\]/g, '\\$&')}"` : word);
  const wordsOf = ({ name, value }: NodeFlag) => {
    if (value === undefined) return [name];
    return takesNextWord(name) ? [name, value] : [`${name}=${value}`];
  };
  return flags.flatMap(wordsOf).map(quoted).join(' ');
}
