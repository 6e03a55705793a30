import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { ownPath } from './paths';

export type CompilerOptions = Readonly<Record<string, unknown>>;

export interface Tsconfig {
  /** The file and all that it extends, whether or not they exist. */
  readonly files: readonly string[];
  readonly options: CompilerOptions;
  readonly references: readonly string[];
}

export function readTsconfig(file: string, seen: readonly string[] = []): Tsconfig {
  const json = (!seen.includes(file) && existsSync(file) && readJsonc(file)) || {};
  const bases = [json.extends ?? []].flat().flatMap((specifier: string) => {
    const base = locateBase(specifier, file);
    return base ? [readTsconfig(base, [...seen, file])] : [];
  });
  const references = (json.references ?? []).map(({ path }: { path: string }) =>
    resolve(dirname(file), path, path.endsWith('.json') ? '' : 'tsconfig.json'),
  );
  return {
    files: [file, ...bases.flatMap(({ files }) => files)],
    options: Object.assign({}, ...bases.map(({ options }) => options), json.compilerOptions),
    references,
  };
}

export function readJsonc(file: string): ReturnType<typeof parse> {
  return parse(new TextDecoder().decode(readFileSync(file)), [], { allowTrailingComma: true });
}

function locateBase(specifier: string, from: string): string | undefined {
  if (specifier.startsWith('.') || isAbsolute(specifier)) {
    const path = resolve(dirname(from), specifier);
    return path.endsWith('.json') ? path : `${path}.json`;
  }
  for (const candidate of [specifier, `${specifier}/tsconfig.json`]) {
    try {
      const path = createRequire(from).resolve(candidate);
      if (path.endsWith('.json')) return path;
    } catch {
      // TypeScript tries both forms, too.
    }
  }
  return undefined;
}

/** The places where an upward search for a file looks, up to the one where it finds it or the workspace ends. */
export function searchUpwards(folder: string, name: string): string[] {
  const file = join(folder, name);
  if (!ownPath(file)) return [];
  return existsSync(file) || dirname(folder) === folder
    ? [file]
    : [file, ...searchUpwards(dirname(folder), name)];
}

export function keepsUnusedImports(options: CompilerOptions): boolean {
  const { verbatimModuleSyntax, preserveValueImports, importsNotUsedAsValues = 'remove' } = options;
  return Boolean(verbatimModuleSyntax || preserveValueImports || importsNotUsedAsValues !== 'remove');
}
