import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import { root } from './paths';

const WHOLE = { depth: 8, sorted: true, breakLength: Infinity, maxArrayLength: null, maxStringLength: null };

/** Equal for settings that differ only in the folder of their project or of the workspace. */
export function digestOfSettings(settings: unknown, projectFolder: string): string {
  const text = inspect(settings, WHOLE).replaceAll(projectFolder, '<project>').replaceAll(root, '<root>');
  return createHash('sha1').update(text).digest('hex').slice(0, 16);
}
