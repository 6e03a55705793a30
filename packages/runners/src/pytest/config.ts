import { posix } from 'node:path';
import type { Snapshot } from '@nx-impact/core/model';
import { parse as parseWords } from 'shell-quote';
import { parse as parseToml } from 'smol-toml';

export interface Config {
  /** The folder of the file that pytest takes its settings from. */
  readonly folder: string | undefined;
  /** A setting as a list of words. */
  get(name: string): string[] | undefined;
}

type Settings = Readonly<Record<string, unknown>>;

/** In pytest's order of preference. */
const NAMES = [
  'pytest.toml',
  '.pytest.toml',
  'pytest.ini',
  '.pytest.ini',
  'pyproject.toml',
  'tox.ini',
  'setup.cfg',
];

const foldersFrom = (folder: string): string[] =>
  folder === '.' ? ['.'] : [folder, ...foldersFrom(posix.dirname(folder))];

/** The files that pytest would look at, whether or not they exist. */
export const configCandidates = (folder: string): string[] =>
  foldersFrom(folder).flatMap((outer) => NAMES.map((name) => posix.join(outer, name)));

/** The first of the files that has settings for pytest. It throws if one of them is not valid TOML. */
export function readConfig(head: Snapshot, candidates: readonly string[]): Config {
  for (const file of candidates) {
    const text = head.read(file);
    const settings = text === undefined ? undefined : settingsIn(posix.basename(file), text);
    if (settings) return { folder: posix.dirname(file), get: (name) => wordsOf(settings[name]) };
  }
  return { folder: undefined, get: () => undefined };
}

export function wordsOf(value: unknown): string[] | undefined {
  if (value === undefined || Array.isArray(value)) return value?.map(String);
  return parseWords(String(value), (name) => `$${name}`).flatMap((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : [],
  );
}

function settingsIn(name: string, text: string): Settings | undefined {
  if (name.endsWith('.toml')) {
    const toml = parseToml(text) as {
      pytest?: Settings;
      tool?: { pytest?: Settings & { ini_options?: Settings } };
    };
    return (
      toml.tool?.pytest?.ini_options ??
      toml.tool?.pytest ??
      (name === 'pyproject.toml' ? undefined : (toml.pytest ?? {}))
    );
  }
  // A value goes on over indented lines, which the INI libraries for Node do not know.
  const lines = text.replace(/^\s*[#;].*$/gm, '').replace(/\s*\n[ \t]+(?=\S)/g, ' ');
  const section = /^\[(?:tool:)?pytest\].*$([^]*?)(?=^\[|$(?![^]))/m.exec(lines.replaceAll('\r', ''))?.[1];
  if (section === undefined) return name.endsWith('pytest.ini') ? {} : undefined;
  return Object.fromEntries(
    Array.from(section.matchAll(/^(\w+)[ \t]*[=:](.*)$/gm), ([, key, value]) => [key, value]),
  );
}

/** The modules that the workspace's own packages register as plugins. */
export function registeredPlugins(head: Snapshot): string[] {
  const manifests = [...head.files.keys()].filter((file) =>
    /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/.test(file),
  );
  return [...head.readAll(manifests).values()].flatMap((text) => {
    // The three formats all follow the group's name with `name = module` entries. Too many is harmless.
    const group = /pytest11([^]*?)(^\[|$(?![^]))/m.exec(text)?.[1] ?? '';
    return Array.from(group.matchAll(/[\w"'][ \t]*=[ \t]*["']?([\w.]+)/g), ([, module]) => module!);
  });
}
