import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../model/attempt';
import { digestOfSecret, isSecretFile, isSecretVariable, stretched } from './secrets';

/** The `platform` of a trace that Node made. */
export const NODE_PLATFORM = `node ${process.versions.node} ${process.platform} ${process.arch}`;

/** Only a task knows which Python it starts, so that is a proviso of the record. */
export const PYTHON_PLATFORM = `python ${process.platform} ${process.arch}`;

/** How a path was used. The same prefix starts its key among a trace's `ignored` and a proviso's `paths`. */
export type PathUse = 'read' | 'probe' | 'list';

export function keyOfPath(use: PathUse, path: string): string {
  return `${use} ${path}`;
}

/** What a test would learn from the disk now, by the use and the path that `key` names. */
export function printOfPath(root: string, key: string): string {
  const use = key.slice(0, key.indexOf(' '));
  const path = key.slice(use.length + 1);
  const recursive = use === 'list' && path.endsWith('/**');
  const absolute = join(root, recursive ? path.slice(0, -'/**'.length) : path);
  const stats = attempt(() => statSync(absolute));
  if (!stats) return 'absent';
  if (stats.isDirectory())
    return use === 'list' ? short(readdirSync(absolute, { recursive }).sort().join('\0')) : 'folder';
  if (use !== 'read' || !stats.isFile()) return 'file';
  const content = readFileSync(absolute);
  return isSecretFile(path) ? digestOfSecret(root, path, content.toString('latin1')) : short(content);
}

/** Salted, and slow to make for a secret. Null is for a variable that is not set. */
export function digestOfValue(salt: string, name: string, value: string | undefined): string | null {
  if (value === undefined) return null;
  const hidden = isSecretVariable(name, value) ? stretched([name, value]) : value;
  return short(JSON.stringify([salt, name, hidden])).slice(0, 8);
}

function short(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('base64url').slice(0, 16);
}
