// The entry of the child process that edits runner configs. A crash of the native parser would kill Nx.
import { json } from 'node:stream/consumers';
import { UserError } from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { unwireConfigs, wireConfigs } from '@nx-impact/runners/wiring';
import type { ConfigRequest } from './runner-configs';

async function answer(): Promise<void> {
  const request = (await json(process.stdin)) as ConfigRequest;
  const files = await openSnapshot(process.cwd());
  const edits =
    request.kind === 'wire'
      ? wireConfigs(request.projects, files)
      : unwireConfigs(files, request.emptyBefore);
  process.stdout.write(JSON.stringify(edits));
}

answer().catch((error: unknown) => {
  console.error(error instanceof UserError ? error.message : error);
  process.exitCode = 1;
});
