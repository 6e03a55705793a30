/**
 * The result, or undefined if the action throws. It is for what may be missing or read-only at no cost but time, such
 * as a cache, any file of which another command may have just deleted.
 */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
