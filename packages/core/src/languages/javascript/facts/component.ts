import { createHash } from 'node:crypto';
import { type File, target } from './file';
import type { Reference, Unit } from './model';
import { ANY, FOLDER } from './paths';

const TEMPLATE_REQUEST = /(?:\bimport\(\s*|<(?:script|template|style)\b[^>]*\bsrc=)["']([^"']+)["']/g;

/**
 * A Vue or Svelte component's default export. Its template may use any top-level name and any property, and its
 * instance scripts run only when it is rendered.
 */
export function asComponent(file: File, text: string, units: readonly Unit[]): Unit[] {
  const { instanceScripts = [], program, locate } = file.source;
  const perInstance = ({ name }: Unit): boolean => {
    const { start } = file.declarations.get(name)!.nodes[0]!;
    return instanceScripts.some(([from, to]) => from <= start && start < to);
  };
  const requested = [...text.matchAll(TEMPLATE_REQUEST)].map(({ 1: specifier = '', index }) =>
    file.request({ ...program, start: index }, { specifier, style: 'import', loads: 'lazily' }),
  );
  const own = units.map((unit) => (perInstance(unit) ? { ...unit, loading: undefined } : unit));
  const references = [...own.map((unit) => unit.name), ...file.imports.keys(), ...requested].map(
    (to): Reference => ({ to, use: 'value', at: [1, 0] }),
  );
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
      names: [ANY],
      ...(styles && { paths: [{ glob: `${FOLDER}/**/*.{css,scss,sass,less}`, kind: 'reads', line: 1 }] }),
    },
  ];
}

export function textDigest(text: string): string {
  return createHash('sha1').update(text.replaceAll('\r\n', '\n')).digest('base64url').slice(0, 12);
}
