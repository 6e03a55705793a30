import { posix } from 'node:path';
import type { Comparison, Snapshot } from '../../../model/snapshot';
import { lockReaders, settingsOf } from '../../../packages/lockfiles/registry';
import { changedKeys } from '../../../select/json-changes';

const OTHER_LOCKFILES =
  /^((uv|poetry|pdm|pixi|Pipfile)\.lock|requirements[\w.-]*\.(txt|lock)|go\.(mod|sum|work\.sum))$/;
const INSTALL_FILES = new Set([...lockReaders.keys()].flatMap((name) => [name, ...settingsOf(name)]));

/** Whether a change only decides which packages are installed. It then acts on those packages' users alone. */
export function onlyInstalls(comparison: Comparison, path: string): boolean {
  const name = posix.basename(path);
  if (name !== 'package.json') return INSTALL_FILES.has(name) || OTHER_LOCKFILES.test(name);
  const fields = changedKeys(comparison, path) ?? [];
  return (
    fields.length > 0 &&
    fields.every((field) => /dependencies$|^(overrides|resolutions|pnpm|packageManager)$/i.test(field))
  );
}

/** Links can form a loop. */
const MAX_SPELLINGS = 64;

/** Gives every path by which a file can be opened: its own, and those through symbolic links. */
export function spellingFinder(snapshot: Snapshot): (path: string) => string[] {
  const links = [...snapshot.files].filter(([, { mode }]) => mode === 'symlink').map(([link]) => link);
  const targets = [...snapshot.readAll(links)].map(([link, text]) => ({
    link,
    target: posix.join(link, '..', text.replaceAll('\\', '/'), '.'),
  }));
  return (path) => {
    const spellings = new Set([path]);
    for (const known of spellings) {
      for (const { link, target } of spellings.size < MAX_SPELLINGS ? targets : []) {
        if (target === '.') spellings.add(`${link}/${known}`);
        else if (`${known}/`.startsWith(`${target}/`)) spellings.add(link + known.slice(target.length));
      }
    }
    return [...spellings];
  };
}
