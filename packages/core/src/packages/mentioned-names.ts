import { posix } from 'node:path';
import { isSource } from '../languages/javascript/extensions';
import type { Snapshot } from '../model/snapshot';
import { valueAt } from '../select/json-changes';
import { lockReaders } from './lockfiles/registry';

/** A package's name, the start of one, or the end of one such as `-loader`. */
const NAME = '(?:@[a-z\\d][\\w.-]*/[a-z\\d._-]*|[a-z\\d-][a-z\\d._-]*)';
const QUOTED = new RegExp(`(?<=['"\`}])(?<!(?:from ?|import ?|require\\().)${NAME}(?=['"\`/:?]|\\$\\{)`, 'g');
const BARE = new RegExp(NAME, 'g');
const SETTINGS = /(\.(json[c5]?|ya?ml|toml|ini)|rc|(^|\/)\.env[^/]*)$/;
/** These name packages only to install or to start them. */
const NOT_FOR_LIBRARIES =
  /(^|\/)(\.github\/.*|(nx|project|migrations|renovate|knip)\.json|pnpm-workspace\.yaml|\.yarnrc\.yml|\.npmrc)$/;
const MANIFEST_LISTS =
  /^(name|scripts|keywords|nx|pnpm|overrides|resolutions|workspaces|.*[dD]ependencies(Meta)?)$/;

/** The strings in code that could be handed to `require`. Those of plain imports go nowhere else. */
export function quotedNames(code: string): string[] {
  return code.match(QUOTED) ?? [];
}

/** The names that the workspace's code and settings could give to a library that loads by name. */
export function namesInWorkspace(snapshot: Snapshot): Set<string> {
  const paths = [...snapshot.files.keys()].filter((path) => {
    const isSetting =
      SETTINGS.test(path) && !NOT_FOR_LIBRARIES.test(path) && !lockReaders.has(posix.basename(path));
    return isSetting || isSource(path);
  });
  const names = new Set<string>();
  for (const [path, text] of snapshot.readAll(paths)) {
    const settings = posix.basename(path) === 'package.json' ? settingsInManifest(snapshot, path) : text;
    for (const name of isSource(path) ? quotedNames(text) : (settings.match(BARE) ?? [])) names.add(name);
  }
  return names;
}

/** Whether a name is among the strings, or could be put together around one of them. */
export function spelledBy(strings: Iterable<string>): (name: string) => boolean {
  const whole = new Set(strings);
  const parts = [...whole].filter((string) => /[a-z]/.test(string));
  const starts = parts.filter((string) => /[-/]$/.test(string));
  const ends = parts.filter((string) => /^-[a-z]{2}/.test(string));
  return (name) =>
    whole.has(name) ||
    starts.some((start) => name.startsWith(start)) ||
    ends.some((end) => name.endsWith(end));
}

function settingsInManifest(snapshot: Snapshot, path: string): string {
  const fields = Object.entries(valueAt(snapshot, path, []) ?? {});
  return JSON.stringify(fields.filter(([key]) => !MANIFEST_LISTS.test(key)).map(([, value]) => value));
}
