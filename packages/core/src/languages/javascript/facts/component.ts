import { createHash } from 'node:crypto';
import { type File, target } from './file';
import type { Reference, Target, Unit } from './model';
import { WORD } from './mentions';
import { ANY, FOLDER } from './paths';

const TEMPLATE_REQUEST = /(?:\bimport\(\s*|<(?:script|template|style)\b[^>]*\bsrc=)["']([^"']+)["']/g;
/** A top-level block, which starts its line and does not close itself. */
const BLOCK = /^\s*<(script|style)(?=[\s>])(?![^>]*\/>)[^]*?<\/\1\s*>/gm;
/** Vue evaluates these for a stylesheet. */
const STYLE_BINDING = /\bv-bind\(.*/g;
/** Svelte's `$store` calls the store's methods. A rune such as `$state` does not. */
const STORE = /(?<![\w$])\$(?!(state|derived|effect|props|bindable|inspect|host)\b)\w/;
const CALLED = /(?<![\w$.])([\w$]+)[\w$.]*\(/g;
const COMPUTED_KEY = /[\w$)\].!]\[(?!\d+\])|Reflect|getOwnProperty/;
/** A component's tag, or what else passes values on: an action, a custom directive, a template in another syntax. */
const COMPONENT_TAG =
  /<([A-Z][\w$]*|\w+(?=\.)|component|svelte:component)|<\w+-|\buse:|@attach|\bv-(?!if|else|for|show|bind|on|slot|model)|\blang=/g;

/**
 * A Vue or Svelte component's default export. Its template may use any top-level name and any word in it as a
 * property, and its instance scripts run only when it is rendered.
 */
export function asComponent(file: File, text: string, units: readonly Unit[]): Unit[] {
  const { instanceScripts = [], program, locate } = file.source;
  const perInstance = ({ name }: Unit): boolean => {
    const node = file.declarations.get(name)?.nodes[0];
    return node !== undefined && instanceScripts.some(([from, to]) => from <= node.start && node.start < to);
  };
  const requested = [...text.matchAll(TEMPLATE_REQUEST)].map(({ 1: specifier = '', index }) =>
    file.request({ ...program, start: index }, { specifier, style: 'import', loads: 'lazily' }),
  );
  const own = units.map((unit) => (perInstance(unit) ? { ...unit, loading: undefined } : unit));
  const locals = [...own.map((unit) => unit.name), ...file.imports.keys()];
  const template = [text.replace(BLOCK, ''), ...(text.match(STYLE_BINDING) ?? [])].join('\n');
  const words = new Set(template.match(WORD));
  // A template may list an object's values, as `v-for` and a spread do.
  const implied = ['values', ...(STORE.test(text) ? ['subscribe', 'set'] : [])];
  // Under Vue's Options API, the template has names of its own for what the script gives it.
  const given = instanceScripts.length > 0 ? locals.filter((name) => words.has(name)) : locals;
  const references = [...locals, ...requested].map((to): Reference => ({ to, use: 'value', at: [1, 0] }));
  const print = textDigest(text);
  const styles = /<style\b[^]*@(import|use|forward)/.test(text);
  file.exports.set('default', target('component'));
  return [
    ...own,
    {
      name: 'component',
      kind: 'variable',
      line: 1,
      endLine: locate(text.length)[0],
      print,
      signature: print,
      references,
      names: COMPUTED_KEY.test(template) ? [ANY] : [...words, ...implied],
      handovers: receiversOf(file, template).flatMap((callee) =>
        given.map((to) => ({ value: { to }, callee })),
      ),
      ...(styles && { paths: [{ glob: `${FOLDER}/**/*.{css,scss,sass,less}`, kind: 'reads', line: 1 }] }),
    },
  ];
}

/** What a template gives values to. One that the file does not name may be any library's. */
function receiversOf(file: File, template: string): (Target | undefined)[] {
  // A call in a template may be of a library's function, too.
  const called = Array.from(template.matchAll(CALLED), ([, name = '']) => name).filter((name) =>
    file.has(name),
  );
  const tags = Array.from(template.matchAll(COMPONENT_TAG), ([, tag = '']) =>
    file.has(tag) ? tag : undefined,
  );
  return [...new Set([...tags, ...called])].map((tag) => (tag === undefined ? undefined : target(tag)));
}

export function textDigest(text: string): string {
  return createHash('sha1').update(text.replaceAll('\r\n', '\n')).digest('base64url').slice(0, 12);
}
