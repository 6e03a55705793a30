/** Comments and literals come first, so that nothing in them is taken for code. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\b(new|make)\s*\(|[()]/g;

/**
 * Since Go 1.26, `new` takes an expression as well as a type. The grammar knows only the latter, so each call that
 * it cannot read gets another name of the same length, under which it is an ordinary call. The same goes for a
 * function of the user's that is named `make`.
 */
export function renameNewOfExpressions(text: string, parses: (source: string) => boolean): string {
  let renamed = text;
  const opened: { readonly start: number; readonly isBuiltIn: boolean }[] = [];
  for (const { 0: token, 1: name, index } of text.matchAll(TOKEN)) {
    if (token === '(' || name) opened.push({ start: index, isBuiltIn: name !== undefined });
    const call = token === ')' ? opened.pop() : undefined;
    if (!call?.isBuiltIn || parses(`package p\nvar _ = ${renamed.slice(call.start, index + 1)}\n`)) continue;
    renamed = `${renamed.slice(0, call.start)}_${renamed.slice(call.start + 1)}`;
  }
  return renamed;
}
