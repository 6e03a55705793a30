import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { unobserved } from './process/log';

/** A library for this would listen for signals, which changes how the test's process dies. */
export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`;
  unobserved(() => {
    writeFileSync(draft, text);
    renameSync(draft, path);
  });
}
