import { isAbsolute } from 'node:path';
import type { InjectedImport } from '@nx-impact/core/model';
import { aliasTarget } from './paths';

const REQUEST = /\b(?:from|import|require)\s*\(?\s*(['"`])([^'"`]+)\1/g;

/** The imports in code that a compiler adds to files. */
export function importsIn(texts: readonly unknown[], into: InjectedImport['into']): InjectedImport[] {
  const code = texts.filter((text) => typeof text === 'string').join('\n');
  return Array.from(code.matchAll(REQUEST), ([, , specifier = '']) => injected(specifier, into));
}

/** What compiled JSX imports, under each of these values of `jsxImportSource`. */
export function jsxRuntimesOf(sources: readonly unknown[]): InjectedImport[] {
  const names = new Set(sources.filter((source) => typeof source === 'string'));
  // A key after a spread makes the compiler import `createElement` from the source itself.
  const entries = ['/jsx-runtime', '/jsx-dev-runtime', ''];
  return [...names].sort().flatMap((name) => entries.map((entry) => injected(name + entry, 'jsx')));
}

function injected(specifier: string, into: InjectedImport['into']): InjectedImport {
  return { specifier: isAbsolute(specifier) ? aliasTarget(specifier) : specifier, into };
}
