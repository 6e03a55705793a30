const megabyte = 1_000_000;

/** Why a file is not worth parsing, if so. A checked-in bundle alone can take longer than all the source. */
export function refusalOf(text: string): string | undefined {
  if (text.length > 5 * megabyte) return 'it is over 5 MB';
  const minified = text.length > megabyte / 2 && text.length / text.split('\n').length > 500;
  return minified ? 'it is minified, and over 500 KB' : undefined;
}

/** Whether a file is large enough to explain a crash or a hang, which every later command would then repeat. */
export function isToBlame(text: string): boolean {
  return text.length > 50_000;
}
