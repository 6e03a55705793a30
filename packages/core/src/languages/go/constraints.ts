import { words } from '../tree-sitter/import-rules';
import type { Syntax } from '../tree-sitter/syntax';

/** The tags that the go command sets by itself on some platform. Their versions follow a dot, as in `amd64.v3`. */
const standardTags = words(`
  386 aix amd64 android arm arm64 asan boringcrypto cgo darwin dragonfly freebsd gc gccgo go1 goexperiment hurd
  illumos ios js linux loong64 mips mips64 mips64le mipsle msan netbsd openbsd plan9 ppc64 ppc64le race riscv64 s390x
  solaris unix wasip1 wasm windows zos`);

export const isCustomTag = (tag: string): boolean => !standardTags.has(tag.replace(/\..*/, ''));

/** The file's build constraint in the syntax of `//go:build`. It is empty if there is none. */
export function constraintOf(root: Syntax): string {
  const packageClause = root.children.findIndex(({ type }) => type === 'package_clause');
  const comments = root.children.slice(0, packageClause).map(({ text }) => text);
  const modern = comments.find((text) => /^\/\/go:build\s/.test(text));
  if (modern) return modern.slice('//go:build'.length);
  // In the older syntax every line has to hold, a space means "or", and a comma means "and".
  const lines = comments.flatMap((text) => /^\/\/\s*\+build\s+(.*\S)/.exec(text)?.[1] ?? []);
  return lines.map((line) => `(${line.replace(/\s+/g, '||').replaceAll(',', '&&')})`).join('&&');
}

interface Outcomes {
  readonly mayHold: boolean;
  readonly mayFail: boolean;
}

/** Whether a constraint may hold when the tags for which `isUnset` is true are not set, and any other may be. */
export function mayHold(constraint: string, isUnset: (tag: string) => boolean): boolean {
  const tokens: string[] = constraint.match(/&&|\|\||[!()]|[^\s&|!()]+/g) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift() !== undefined;

  function operand(): Outcomes {
    if (take('!')) {
      const inner = operand();
      return { mayHold: inner.mayFail, mayFail: inner.mayHold };
    }
    if (take('(')) {
      const inner = disjunction();
      take(')');
      return inner;
    }
    const tag = tokens.shift();
    return { mayHold: tag === undefined || !isUnset(tag), mayFail: true };
  }

  function conjunction(): Outcomes {
    const all = [operand()];
    while (take('&&')) all.push(operand());
    return { mayHold: all.every((each) => each.mayHold), mayFail: all.some((each) => each.mayFail) };
  }

  function disjunction(): Outcomes {
    const all = [conjunction()];
    while (take('||')) all.push(conjunction());
    return { mayHold: all.some((each) => each.mayHold), mayFail: all.every((each) => each.mayFail) };
  }

  return disjunction().mayHold;
}

/** The go command leaves out every file whose name starts with a dot or an underscore. */
export const hasIgnoredName = (file: string): boolean => /(^|\/)[._][^/]*$/.test(file);
