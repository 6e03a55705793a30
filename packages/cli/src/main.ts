import { Command, CommanderError } from 'commander';
import { isUsersToFix, messageOf } from '@nx-impact/core/model/error';
import { version } from '../../../package.json';
import { commands } from './commands/registry';

const COULD_NOT_RUN = 2;

const program = new Command('nx-impact')
  .description('Run only the test files that can observe a change.')
  .version(version)
  .exitOverride();
for (const register of commands) register(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  console.error(isUsersToFix(error) ? `nx-impact: ${messageOf(error)}` : error);
  process.exitCode = COULD_NOT_RUN;
});
