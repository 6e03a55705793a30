import type { Command } from 'commander';

/** Each entry declares its flags here, and imports the code that does the work only when it runs. */
export const commands: readonly ((program: Command) => void)[] = [];
