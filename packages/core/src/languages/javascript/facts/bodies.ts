import type { Node } from 'oxc-parser';
import type { File } from './file';
import { fingerprint } from './fingerprint';
import type { Body, Unit } from './model';
import type { FunctionNode } from './syntax';

type Prints = Pick<Unit, 'print' | 'outside' | 'bodies'>;

/**
 * Prints a unit's code in pieces: each function's body on its own, and what lies outside all of them. The unit's
 * print is made from the pieces, so it changes exactly when one of them does. `members` are left out.
 */
export function printCode(file: File, code: readonly (Node | string)[], members?: ReadonlySet<Node>): Prints {
  const found: { readonly node: FunctionNode; readonly parent: number }[] = [];
  const printWithin = (parts: readonly (Node | string)[], parent: number): string =>
    fingerprint(parts, 'runtime', { omit: members, onFunction: (node) => found.push({ node, parent }) });

  const outside = printWithin(code, -1);
  const bodies: Body[] = [];
  // Printing a body finds the functions in it, so the list grows during this loop.
  for (const { node, parent } of found) {
    const body = node.body ?? node;
    const head = fingerprint([node], 'runtime', { onFunction: () => {} });
    const print = node.body ? printWithin([node.body], bodies.length) : '';
    bodies.push([...file.source.locate(body.start), ...file.source.locate(body.end), head, print, parent]);
  }
  if (bodies.length === 0) return { print: outside };
  const pieces = [outside, ...bodies.map(([, , , , , print]) => print)];
  return { print: fingerprint(pieces, 'runtime'), outside, bodies };
}
