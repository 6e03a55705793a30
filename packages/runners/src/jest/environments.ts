import { extract, parse } from 'jest-docblock';
import type { Environments } from '../probe/environments';

const PLATFORMS = new Map<string, 'browser' | 'server'>([
  ['node', 'server'],
  ['jsdom', 'browser'],
]);

export const jestEnvironments: Environments = {
  chosenIn(text) {
    if (!text.includes('@jest-environment')) return {};
    const { 'jest-environment': name, 'jest-environment-options': options } = parse(extract(text));
    return {
      name: typeof name === 'string' ? name : undefined,
      conditions: typeof options === 'string' ? conditionsIn(options) : undefined,
    };
  },
  named(name) {
    const path = name.replace(/^<rootDir>\/?/, './');
    const platform = PLATFORMS.get(name.replace(/^jest-environment-/, ''));
    if (path.startsWith('.') || name.startsWith('jest-environment-')) return { specifiers: [path], platform };
    // Jest tries the name with its prefix first, which always finds its own two.
    return { specifiers: [`jest-environment-${name}`, ...(platform ? [] : [name])], platform };
  },
};

/** Jest adds the others by itself. */
export function customConditions(names: readonly unknown[]): string[] {
  return names.map(String).filter((name) => !['', 'import', 'require', 'default'].includes(name));
}

function conditionsIn(options: string): string[] | undefined {
  try {
    const { customExportConditions } = JSON.parse(options);
    return Array.isArray(customExportConditions) ? customConditions(customExportConditions) : undefined;
  } catch {
    // Jest fails such a file, whatever it imports.
    return undefined;
  }
}
