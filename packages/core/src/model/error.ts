/** A command could not run. The message is for the user: it names the cause and the next step. Exit code 2. */
export class UserError extends Error {
  override readonly name = 'UserError';
}
