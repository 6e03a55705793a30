import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { InstalledPackage } from '../probe/child/installed';
import { stringsIn } from '../probe/child/known-settings';
import { ownPath, root, slashed } from '../probe/child/paths';
import { readJsonc } from '../probe/child/tsconfig';
import type { ViteConfig } from './api';
import { importVite } from './vite';

const SCRIPTS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const POSTCSS_SCRIPTS = ['postcss.config', '.postcssrc'].flatMap((name) =>
  SCRIPTS.map((extension) => `${name}.${extension}`),
);
const POSTCSS_DATA = ['.postcssrc', '.postcssrc.json', '.postcssrc.yaml', '.postcssrc.yml'];
const TAILWIND_SCRIPTS = SCRIPTS.map((extension) => `tailwind.config.${extension}`);

export interface Postcss {
  /** Every place where Vite would find a config. */
  readonly candidates: readonly string[];
  /** The `package.json` files that hold one. */
  readonly manifests: readonly string[];
  /** The configs that are code, which may name further files for its plugins to read. */
  readonly scripts: readonly string[];
}

export function postcssOf({ root: viteRoot, css }: ViteConfig): Postcss {
  const given = css?.postcss;
  const start = typeof given === 'string' ? resolve(viteRoot, given) : viteRoot;
  // With an object, Vite looks for no file.
  const folders = typeof given === 'object' ? [] : foldersUpFrom(start);
  const inFolders = (names: readonly string[]) =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const tailwind = [viteRoot, process.cwd()].flatMap((folder) =>
    TAILWIND_SCRIPTS.map((name) => join(folder, name)),
  );
  return {
    candidates: inFolders([...POSTCSS_SCRIPTS, ...POSTCSS_DATA]),
    manifests: inFolders(['package.json']).filter((file) => existsSync(file) && readJsonc(file)?.postcss),
    scripts: [...inFolders(POSTCSS_SCRIPTS), ...tailwind].filter((file) => existsSync(file)),
  };
}

function foldersUpFrom(folder: string): string[] {
  const path = ownPath(folder);
  if (!path) return [];
  return path === '.' ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** Has Vite load the PostCSS config and its plugins now, so that all that they import and read is recorded. */
export async function loadPostcss(config: ViteConfig, vitest: InstalledPackage): Promise<void> {
  const { candidates, manifests } = postcssOf(config);
  if (manifests.length === 0 && !candidates.some((file) => existsSync(file))) return;
  const vite = await importVite(vitest);
  // A config that fails breaks only the tests that load a stylesheet. What it read up to then is recorded.
  await vite.preprocessCSS('', join(config.root, 'empty.css'), config).catch(() => undefined);
}

/** The text that Sass, Less and Stylus put before each stylesheet. Of a function, its source shows the imports. */
export function stylePreludeOf({ css }: ViteConfig): string {
  const texts = Object.values(css?.preprocessorOptions ?? {}).flatMap((options) => [
    ...(options?.additionalData ? [String(options.additionalData)] : []),
    ...stringsIn([options?.modifyVars, options?.globalVars]),
    ...stringsIn(options?.imports).map((path) => `@import "${path}";`),
  ]);
  return texts.join('\n').replaceAll(`${slashed(root)}/`, '<root>/');
}
