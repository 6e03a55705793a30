import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { UserError } from '@nx-impact/core/model/error';
import { SHEBANG, withCheck, withoutCheck } from './script';

const SHELL_SCRIPT = /^#!.*\b(?:ba|da|k|z)?sh\b.*\r?\n/;
const SET_ASIDE = '.before-nx-impact';
/** Like git, it passes over a hook that is not executable. */
const RUN_SET_ASIDE = `[ ! -x "$0${SET_ASIDE}" ] || exec "$0${SET_ASIDE}" "$@"\n`;

/** A hook's script. One that a manager hands to `sh` needs neither an interpreter line nor to be executable. */
export interface HookFile {
  readonly path: string;
  readonly runByManager: boolean;
}

export function addToHook({ path, runByManager }: HookFile, command: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  mkdirSync(dirname(path), { recursive: true });
  if (!stats) return writeFileAtomic.sync(path, withCheck(SHEBANG, command), { mode: 0o755 });

  const script = stats.isFile() ? readFileSync(path, 'latin1') : undefined;
  const isExecutable = process.platform === 'win32' || (stats.mode & 0o100) !== 0;
  if (script !== undefined && (runByManager || (isExecutable && SHELL_SCRIPT.test(script)))) {
    return save(path, withCheck(script, Buffer.from(command).toString('latin1')));
  }
  // A link, a disabled hook or a program in another language cannot take lines of shell.
  if (lstatSync(path + SET_ASIDE, { throwIfNoEntry: false })) {
    throw new UserError(
      `Both ${path} and ${basename(path)}${SET_ASIDE} exist: remove the one that is not in use.`,
    );
  }
  renameSync(path, path + SET_ASIDE);
  writeFileAtomic.sync(path, withCheck(SHEBANG + RUN_SET_ASIDE, command), { mode: 0o755 });
}

/** Whether the hook had the check. */
export function removeFromHook({ path }: HookFile): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const script = readFileSync(path, 'latin1');
  const rest = withoutCheck(script);
  if (rest === script) return false;

  if (rest === SHEBANG + RUN_SET_ASIDE && lstatSync(path + SET_ASIDE, { throwIfNoEntry: false })) {
    renameSync(path + SET_ASIDE, path);
  } else if (rest === SHEBANG) rmSync(path);
  else save(path, rest);
  return true;
}

/** Read and written as Latin-1, the user's lines keep their bytes in any encoding. */
function save(path: string, script: string): void {
  writeFileAtomic.sync(path, Buffer.from(script, 'latin1'));
}
