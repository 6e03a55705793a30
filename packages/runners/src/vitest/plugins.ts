import { existsSync, readFileSync } from 'node:fs';
import { ownPath } from '../probe/child/paths';
import type { ViteConfig } from './api';

/** Plugins whose output depends only on the code of the file that they compile, and on their settings. */
const KNOWN_COMPILERS = [
  /^(vite:|vitest(:|$)|builtin:|alias$|commonjs$|nx-|vite-tsconfig-paths)/,
  /^(vite-plugin-(svelte|externalize-deps|dts|svgr|pwa|checker)|unplugin-(dts|swc)|swc$|svg-loader$|preserve-directives$)/,
  /^(@?analogjs|solid$|@?preact|prefresh|@tailwindcss|react-router)/,
];
/** Their names can look like those of Vite's own. */
const IMPORT_ADDERS = /auto-import|unimport|vue-components|^nuxt|storybook/;
/** These plugins run further ones, which only their options name. */
const HOSTS = /react|solid|swc/;
const GUEST_PLUGINS = /\bbabel\s*:|\bplugins\s*:\s*\[\s*\[/;
const REACT_COMPILER = /\bbabel\s*:\s*\{\s*plugins\s*:\s*\[+\s*['"]babel-plugin-react-compiler['"]\s*\]+/g;

/** A plugin that may add imports, or turn types and comments into code. */
export function unknownCompilerOf({ plugins, configFileDependencies }: ViteConfig): string | undefined {
  const unknown = plugins.find(({ name = '', transform, load }) => {
    const isKnown = KNOWN_COMPILERS.some((known) => known.test(name));
    return IMPORT_ADDERS.test(name) || (Boolean(transform ?? load) && !isKnown);
  });
  if (unknown) return unknown.name ? `the Vite plugin "${unknown.name}"` : 'a Vite plugin with no name';

  const host = plugins.find(({ name }) => HOSTS.test(name));
  const hasGuests = (file: string) =>
    ownPath(file) &&
    existsSync(file) &&
    GUEST_PLUGINS.test(readFileSync(file, 'utf8').replace(REACT_COMPILER, ''));
  return host && configFileDependencies.some(hasGuests) ? `the plugins of "${host.name}"` : undefined;
}
