/** A quick first look at a target's name or command, so that commands such as `nx affected -t build` pay nothing. */
export function mentionsTests(text: string): boolean {
  return /test|spec|jest/i.test(text);
}
