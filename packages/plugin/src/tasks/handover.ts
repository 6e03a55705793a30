// `nx-impact run` hands its selection to the hook of the Nx that it starts. Under the daemon, the command line is all
// that the hook is sure to see, and Nx forwards flags that it does not know. So the selection's id is written as the
// name of a project to exclude, which matches none.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Causes } from './causes';
import { runFolder, writeRunFile } from './run-folder';
import type { RunTarget } from './run-targets';
import type { Assumption } from './select-for-run';

const FLAG = '--exclude=nx-impact-run-';
const FILE = 'selection.json';

export interface Handover {
  readonly targets: readonly RunTarget[];
  readonly assumptions: readonly Assumption[];
  readonly causes: Causes;
  /** Whether the tests have to run for the sake of their records, so that no pass may be replayed. */
  readonly isRecording?: boolean;
}

/** Calls `use` with the flag to give to Nx, and the folder in which the hooks leave their answers. */
export async function withHandover<Result>(
  handover: Handover,
  use: (flag: string, folder: string) => Promise<Result>,
): Promise<Result> {
  const id = randomUUID();
  writeRunFile(id, FILE, handover);
  try {
    return await use(FLAG + id, runFolder(id));
  } finally {
    rmSync(runFolder(id), { recursive: true, force: true });
  }
}

export function handoverId(args: readonly string[]): string | undefined {
  return args.find((arg) => arg.startsWith(FLAG))?.slice(FLAG.length);
}

export function readHandover(id: string): Handover {
  return JSON.parse(readFileSync(join(runFolder(id), FILE), 'utf8'));
}
