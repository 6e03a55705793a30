import { lstatSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { withCheck, withoutCheck } from './script';
import { bringBack, RUN_SET_ASIDE, setAside } from './set-aside';

const SHELL_SCRIPT = /^#!.*\b(?:ba|da|k|z)?sh\b.*\r?\n/;
const SHEBANG = '#!/bin/sh\n';
/** It tells a file that `install` created from an empty one of the user's. */
const CREATED = '# nx-impact created this file.\n';

/** A hook's script. One that a manager hands to `sh` needs neither an interpreter line nor to be executable. */
export interface HookFile {
  readonly path: string;
  readonly runByManager: boolean;
}

/** `owner` confines the check to one repository. */
export function addToHook({ path, runByManager }: HookFile, command: string, owner?: string): void {
  const create = (rest: string) =>
    writeFileAtomic.sync(path, withCheck(SHEBANG + rest, command, owner), { mode: 0o755 });
  const stats = lstatSync(path, { throwIfNoEntry: false });
  mkdirSync(dirname(path), { recursive: true });
  if (!stats) return create(CREATED);

  const script = scriptAt(path);
  const isExecutable = process.platform === 'win32' || (stats.mode & 0o100) !== 0;
  if (script !== undefined && (runByManager || (isExecutable && SHELL_SCRIPT.test(script)))) {
    return save(path, withCheck(script, Buffer.from(command).toString('latin1'), owner));
  }
  // A link, a disabled hook or a program in another language cannot take lines of shell.
  setAside(path);
  create(RUN_SET_ASIDE);
}

export function hasCheck(path: string, owner: string | undefined): boolean {
  const script = scriptAt(path);
  return script !== undefined && withoutCheck(script, owner) !== script;
}

/** Whether the hook had the check. */
export function removeFromHook(path: string, owner: string | undefined): boolean {
  if (!hasCheck(path, owner)) return false;
  const rest = withoutCheck(scriptAt(path) ?? '', owner);
  const withPlainLineEnds = rest.replaceAll('\r\n', '\n');
  if (withPlainLineEnds === SHEBANG + RUN_SET_ASIDE) bringBack(path);
  else if (withPlainLineEnds === SHEBANG + CREATED) rmSync(path);
  // Another repository's check still needs the mark.
  else save(path, rest.includes('# nx-impact: start') ? rest : rest.replace(CREATED, ''));
  return true;
}

/** Read and written as Latin-1, the user's lines keep their bytes in any encoding. */
function scriptAt(path: string): string | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'latin1') : undefined;
}

function save(path: string, script: string): void {
  writeFileAtomic.sync(path, Buffer.from(script, 'latin1'));
}
