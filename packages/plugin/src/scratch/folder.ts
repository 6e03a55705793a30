import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives `work` an empty folder, which is removed afterwards, also on an interruption. Then `afterRemoval` runs. */
export async function withScratchFolder<Result>(
  purpose: string,
  work: (folder: string) => Promise<Result>,
  afterRemoval?: () => void,
): Promise<Result> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), `nx-impact-${purpose}-`)));
  const remove = () => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    afterRemoval?.();
  };
  const interrupt = (signal: NodeJS.Signals) => {
    remove();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    return await work(folder);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    remove();
  }
}
