import { parseConfig } from '../wiring/config-module';
import { mentions, removeImport, unwrapExport, wrapExport, WRAPPER } from '../wiring/imports';
import { firstIn, pathOption, startsOf } from '../wiring/starts';
import type { Wiring } from '../wiring/wiring';
import { ENTRY } from './entry';
import { playwrightRunner } from './runner';
import { addVitePlugin, isViteConfig, removeVitePlugin, unmappedBuildsOf } from './wire-vite';

/** In the order in which Playwright looks for them. */
const CONFIGS = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((extension) => `playwright.config.${extension}`);

export const playwrightWiring: Wiring = {
  configsOf: (target, files) =>
    startsOf(playwrightRunner, target, files).flatMap((start) => {
      const given = pathOption(start, 'config', 'c') ?? start.cwd;
      return files.files.has(given) ? given : (firstIn(given, CONFIGS, files) ?? []);
    }),
  alsoWires: unmappedBuildsOf,
  wire(path, text = '') {
    if (isViteConfig(path)) return { text: addVitePlugin(path, text) };
    const module = parseConfig(path, text);
    return { text: mentions(module, ENTRY) ? text : wrapExport(path, module, ENTRY) };
  },
  unwire(path, text) {
    if (path.endsWith('.json') || !text.includes(ENTRY)) return text;
    if (isViteConfig(path)) return removeVitePlugin(path, text);
    const module = parseConfig(path, text);
    return mentions(module, ENTRY) ? removeImport(parseConfig(path, unwrapExport(module)), ENTRY) : text;
  },
  linesToAdd: [`import { ${WRAPPER} } from '${ENTRY}';`, `export default ${WRAPPER}(yourConfig);`],
};
