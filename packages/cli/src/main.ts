import { Command, CommanderError } from 'commander';
import { isUsersToFix, messageOf } from '@nx-impact/core/model';
import { version } from '../../../package.json';
import { commands } from './commands/registry';

const COULD_NOT_RUN = 2;

const program = new Command('nx-impact')
  .description('Run only the test files that can observe a change.')
  .version(version)
  .exitOverride();
for (const register of commands) register(program);

let outputWasLost = false;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave before the output ends.
  if (error.code === 'EPIPE' || outputWasLost) return;
  outputWasLost = true;
  console.error(
    `nx-impact: Could not write the output (${error.message}): free some space, or send it elsewhere.`,
  );
  // The command may still set an exit code of its own.
  process.once('exit', () => (process.exitCode = COULD_NOT_RUN));
});
// There is nowhere left to report this, and a lost remark is no reason to fail.
process.stderr.on('error', () => {});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  console.error(isUsersToFix(error) ? `nx-impact: ${messageOf(error)}` : error);
  process.exitCode = COULD_NOT_RUN;
});
