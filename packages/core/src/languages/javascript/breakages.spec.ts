import { runInNewContext } from 'node:vm';
import { brokenTexts } from '../../audit/sample';
import { BREAKAGE_MESSAGE } from '../../model/breakage';
import { breakages } from './breakages';

const source = `// ünïcode 🙂\r
function plain() { 'use strict'\n return [1].map((n) => n); }
const short = () => ({ a: 1 });
const shapes = { area() { return 1; }, side: function named() { return 2; } };
class Box extends Object { constructor() { super(); } get size() { return 3; } static of = () => 4; }
exports.late = function () { return 5; };
[1].forEach(() => {});`;

const calls: Record<string, string> = {
  plain: 'plain()',
  short: 'short()',
  'shapes.area': 'shapes.area()',
  'shapes.side': 'shapes.side()',
  'Box.constructor': 'new Box()',
  'Box.size': 'Box.prototype.size',
  'Box.of': 'Box.of()',
  late: 'exports.late()',
};

test('each outermost named function can be broken, and no other breaks with it', () => {
  const found = breakages('a.js', source);
  expect(found.map(({ name }) => name)).toEqual(Object.keys(calls));
  for (const breakage of found) {
    const text = brokenTexts([{ ...breakage, id: '', file: 'a.js', source }]).get('a.js');
    for (const [name, call] of Object.entries(calls)) {
      const run = expect(() => runInNewContext(`${text};${call}`, { exports: {} }));
      if (name === breakage.name) run.toThrow(BREAKAGE_MESSAGE);
      else run.not.toThrow();
    }
  }
});

test('a signature without a body and a file with a syntax error offer nothing', () => {
  expect(breakages('a.ts', 'declare function f(): void; abstract class A { abstract m(): void }')).toEqual(
    [],
  );
  expect(breakages('a.ts', 'function f() { return ( }')).toEqual([]);
});
