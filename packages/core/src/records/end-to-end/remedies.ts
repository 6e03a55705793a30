const REMEDIES: readonly (readonly [gap: RegExp, remedy: string])[] = [
  [/has no source map/, 'build the app with source maps for these tests'],
  [/another text of/, 'have the target depend on the build, and stop any server that was left running'],
  [
    /server that it did not start/,
    'start each server through webServer or a continuous task, and stop any that is already running. Only Node servers are recorded',
  ],
  [/render in advance/, 'test a dev server, or run the build in the command of webServer'],
  [/another machine/, 'answer such requests in the test, or from a server of the workspace'],
  [/server that was killed/, 'let the server end by itself'],
];

/** Completes "The record does not hold: …" for an end-to-end test that did something which was not followed. */
export function describeGap(gap: string): string {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(gap))?.[1];
  return `it ${gap}, so its record is not complete${remedy ? `: ${remedy}` : ''}`;
}
