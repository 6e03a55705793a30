import { extract } from './extract';

test.each([
  ['.ts', 'const a = 1;\nconst = ;', 2],
  ['.ts', 'const a = 1;\r\n\r\nconst = ;', 3],
  ['.vue', '<template />\n<script>\nconst = ;\n</script>', 3],
])('a syntax error in a %s file names its line', (extension, text, line) => {
  expect(() => extract(extension, text)).toThrow(`syntax error on line ${line}: `);
});

test.each([
  ['a name that is declared twice', 'let a; let a;'],
  ['a regular expression that does not compile', 'function f() { return /(/; }'],
])('%s applies to the whole file, since it fails whoever loads it', (_, code) => {
  expect(extract('.js', code).directives).not.toBe('');
});

test.each([
  ['.js', 'JSX', 'const a = <p />;'],
  ['.cjs', 'a top-level return', 'const a = 1; return;'],
  ['.js', 'a hashbang', '#!/usr/bin/env node\nconst a = 1;'],
  ['.mts', 'an assertion in angle brackets', 'const a = <number>b;'],
  ['.tsx', 'types and JSX', 'const a: Node = <p />;'],
])('a %s file may have %s', (extension, _, code) => {
  expect(extract(extension, code).units[0].name).toBe('a');
});

test('an empty file has no facts', () => {
  expect(extract('.ts', '')).toMatchObject({ requests: [], exports: [], units: [], directives: '' });
});

test('columns count UTF-16 code units', () => {
  const code = `/* é🛒 */ import './a';`;

  expect(extract('.ts', code).requests[0].column).toBe(code.indexOf(`'`));
});

const SCRIPT = `
/**
 * @jest-environment jsdom
 */
import { a } from './a';
// @ts-expect-error

export const text = \`one
two\${a}\`;
export const view = () => (
  <p>
    one
    two
  </p>
);
`;
const FILES = [
  ['.tsx', SCRIPT],
  ['.jsx', SCRIPT],
  ['.vue', `<template>\n<p>{{ a }}</p>\n</template>\n<script setup>\nconst a = 1;\n</script>\n`],
  ['.svelte', `<script>\nconst a = 1;\n</script>\n<p>{a}</p>\n`],
];

test.each(FILES)('a %s file has the same facts with CRLF', (extension, text) => {
  expect(extract(extension, text.replaceAll('\n', '\r\n'))).toEqual(extract(extension, text));
});

// A snapshot drops the mark as it decodes a file. This shows that the parser would not stumble on one either.
test.each(['.tsx', '.jsx'])('a %s file has the same facts with a byte-order mark', (extension) => {
  expect(extract(extension, `\uFEFF${SCRIPT}`)).toEqual(extract(extension, SCRIPT));
});
