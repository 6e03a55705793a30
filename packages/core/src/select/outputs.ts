import { isSnapshot } from '../languages/javascript/extensions';
import type { Difference, OutputChange } from '../model/packages';

function isWithin(path: string, folder: string): boolean {
  return folder === '.' || `${path}/`.startsWith(`${folder}/`);
}

/** Why an ignored file, or a folder that holds one, would now be generated differently. */
export function regenerating(outputs: readonly OutputChange[], path: string): Difference | undefined {
  // Vitest looks for a snapshot beside every test file, and only a runner writes one.
  if (isSnapshot(path)) return undefined;
  // An import may leave out the extension of the file that is written.
  const stem = path.replace(/\.[^./]+$/, '');
  const overlaps = (output: string): boolean =>
    isWithin(path, output) || isWithin(output, path) || output.startsWith(`${stem}.`);
  return outputs.find(({ paths }) => paths.some(overlaps))?.cause;
}
