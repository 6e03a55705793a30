// A result has the coverage, and this tells the main process which modules the file loaded besides.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, digestOf } from '@nx-impact/core/model';
import { writeWhole, type Session } from '../../record';
import { importsOf, type Format, type LoadedModule } from './stored';

export function leaveLoaded(
  session: Session,
  testPath: string,
  modules: readonly { path: string; format: Format; code: string }[],
): void {
  const loaded = modules.map(({ path, format, code }): LoadedModule => ({
    path,
    format,
    imports: importsOf(code),
  }));
  writeWhole(fileOf(session, testPath), JSON.stringify(loaded));
}

export function readLoaded(session: Session, testPath: string): LoadedModule[] | undefined {
  return attempt(() => JSON.parse(readFileSync(fileOf(session, testPath), 'utf8')));
}

function fileOf({ folder }: Session, testPath: string): string {
  return join(folder, `${digestOf(testPath)}.loaded`);
}
