export const COMPONENT_EXTENSIONS: readonly string[] = ['.vue', '.svelte'];

export const EXTENSIONS: readonly string[] = [
  ...['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  ...COMPONENT_EXTENSIONS,
];

const SOURCE = new RegExp(`\\.(?:${EXTENSIONS.map((extension) => extension.slice(1)).join('|')})$`);

export function isSource(path: string): boolean {
  return SOURCE.test(path);
}

/** A file that a runner starts, and that nothing else loads. */
export function isSpec(path: string): boolean {
  return /\.(spec|test)(-d)?\.[^/]+$/.test(path);
}

export function isTest(path: string): boolean {
  return /\.(spec|test|cy|e2e|bench)(-d)?\.[^/]+$|(^|\/)(__tests__|__mocks__|e2e)\//.test(path);
}

export function isSnapshot(path: string): boolean {
  return /\.snap$|(^|\/)__\w*snapshots__\//.test(path);
}

export function isStylesheet(path: string): boolean {
  return /\.(css|scss|sass|less|styl(us)?|p(ost)?css|sss)$/.test(path);
}
