// CSS, Sass, Less and Stylus are searched as text. A string that only looks like a request costs nothing but precision.

/** What a stylesheet names. `*` stands for text that is filled in. */
export interface StyleRequests {
  /** Other stylesheets, and the plugins of Less and Tailwind. */
  readonly imports: readonly string[];
  /** Images, fonts and the like. */
  readonly assets: readonly string[];
}

/** Sass lists several files after one rule, and Less puts options before them. */
const RULE =
  /@(?:import|use|forward|require|reference|plugin|config)\b\s*(?:\([^)]*\)\s*)?((?:[^;\n,]|,\s*)*)/g;
/** These are `composes: a from`, `@value a from`, and their like. */
const OTHER_IMPORT = /(?:\bfrom\s*|\bload-css\(\s*|:import\(\s*)(["'])(.+?)\1/g;
const ASSET = /\b(?:url|data-uri|image-set)\(\s*(?:(["'])(.+?)\1|([^)\s]+))/g;
const QUOTED = /(["'])(.+?)\1/g;
const INTERPOLATION = /[#@$]?\{[^}]*\}/g;
const ELSEWHERE = /^((?!pkg:)[a-z][\w+-]*:|\/\/|#[\w-]*$)/i;

export function styleRequestsIn(text: string): StyleRequests {
  const ruled = [...text.matchAll(RULE)].flatMap(([, rest = '']) => {
    const quoted = Array.from(rest.matchAll(QUOTED), ([, , path = '']) => path);
    const unquoted = rest.split(',').map((item) => /^\s*(?:url\(\s*)?([^\s)]*)/.exec(item)?.[1] ?? '');
    return quoted.length > 0 ? quoted : unquoted;
  });
  const others = Array.from(text.matchAll(OTHER_IMPORT), ([, , path = '']) => path);
  const assets = Array.from(text.matchAll(ASSET), ([, , quoted, unquoted = '']) => quoted ?? unquoted);
  return { imports: specifiersOf([...ruled, ...others]), assets: specifiersOf(assets) };
}

function specifiersOf(written: readonly string[]): string[] {
  const local = written.filter((path) => path !== '' && !ELSEWHERE.test(path));
  const specifiers = local.map((path) => path.replace(INTERPOLATION, '*').replace(/(?<=.)[?#].*$/, ''));
  return [...new Set(specifiers.map((path) => path.replace(/^pkg:/, '')))];
}
