import type { CallExpression, Node } from 'oxc-parser';
import type { Place } from './findings';
import { ALIASED, ANY, FOLDER, textOf } from './paths';
import type { Scope } from './scope';
import { unwrap } from './syntax';

/** A group such as `@(a|b)`, a class such as `[a-z]`, `?`, an escape, and braces that hold a range or a folder. */
const SPECIAL = /[!@+*?]?\([^()]*\)|\[[^\]]*\]|\?|\\.|\{[^{}]*(?:\.\.|[/{])[^]*\}/g;

/** A glob that matches at least as much, with only `*` and plain braces. */
export function widenGlob(glob: string): string {
  const widened = glob.replace(SPECIAL, ANY);
  // Groups may be nested, and one such as `?(a/)` may match nothing at all.
  return widened === glob ? glob : widenGlob(widened.replace(/\*{3,}/g, '**'));
}

/** Records the files that `import.meta.glob` or `require.context` may load. */
export function recordGlob(place: Place, call: CallExpression, patterns: Node, scope: Scope): void {
  const { found, file } = place;
  const base = baseOf(place, call, scope);
  for (const each of patterns.type === 'ArrayExpression' ? patterns.elements : [patterns]) {
    const written = each ? textOf(each, scope, file) : ANY;
    // A negated pattern only takes files away.
    if (written.startsWith('!')) continue;
    // Braces can lead out of the folder before them.
    found.runsUnknownCode ||= /\{[^}]*\.\.\//.test(written);
    const isRelative = /^\.\.?(\/|$)/.test(written);
    const glob = widenGlob(isRelative && base !== undefined ? `${base}/${written}` : written);
    if (glob.startsWith(FOLDER)) found.mentionPath(glob, 'reads', call);
    else if (/^\.\.?(\/|$)/.test(glob)) found.mentionPath(`${FOLDER}/${glob}`, 'reads', call);
    else if (glob.startsWith(ANY)) found.runsUnknownCode = true;
    else if (glob.startsWith('/')) found.mentionPath(`.${glob}`, 'reads', call);
    // The files may be run or read as text, and may be in any project.
    else for (const kind of ['imports', 'reads'] as const) found.mentionPath(ALIASED + glob, kind, call);
  }
}

/** Vite's `base` option moves the relative patterns. */
function baseOf({ file }: Place, call: CallExpression, scope: Scope): string | undefined {
  const options = call.arguments[1] && unwrap(call.arguments[1]);
  for (const property of options?.type === 'ObjectExpression' ? options.properties : []) {
    if (property.type !== 'Property') continue;
    const { key, value } = property;
    const name = key.type === 'Identifier' ? key.name : textOf(key, scope, file);
    if (name === 'base') return textOf(value, scope, file);
  }
  return undefined;
}
