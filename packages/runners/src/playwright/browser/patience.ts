const PATIENCE_MILLISECONDS = 5000;

/**
 * Waits for work that may fail or never end, as with a page that shows a dialog or is caught in a loop. The recorder
 * then knows less, and the test goes on.
 */
export function patiently<Result>(
  work: Promise<Result>,
  milliseconds = PATIENCE_MILLISECONDS,
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), milliseconds);
    void work
      .catch(() => undefined)
      .then((result) => {
        clearTimeout(timer);
        resolve(result);
      });
  });
}
