import { inspect } from 'node:util';

/** A command could not run. The message is for the user: it names the cause and the next step. Exit code 2. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** What was thrown, as text. A plugin or a config may throw anything, and Nx passes errors between processes as data. */
export function messageOf(thrown: unknown): string {
  const message = (thrown as Partial<Error> | null | undefined)?.message || thrown;
  return typeof message === 'string' ? message : inspect(message, { breakLength: Infinity });
}

/** Whether the cause is outside this package, as a refusal of the operating system is, so that a stack would not help. */
export function isUsersToFix(thrown: unknown): boolean {
  const { syscall, code, message } = (thrown ?? {}) as Partial<NodeJS.ErrnoException>;
  // A NUL in an argument, a variable or a path can only have come from the workspace's configuration.
  const hasNul = code === 'ERR_INVALID_ARG_VALUE' && /without null bytes/.test(message ?? '');
  return thrown instanceof UserError || typeof syscall === 'string' || hasNul;
}
