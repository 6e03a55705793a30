import { execFileSync } from 'node:child_process';
import { withIdlePreload } from './node-options';

test.each([
  [withIdlePreload(undefined), undefined],
  [withIdlePreload('--no-warnings'), '--no-warnings'],
  // This is what a shell makes of "$NODE_OPTIONS --no-warnings".
  [`${withIdlePreload(undefined)} --no-warnings`, ' --no-warnings'],
])('the preload takes itself out of NODE_OPTIONS, wherever it stands (%#)', (NODE_OPTIONS, left) => {
  const options = { env: { NODE_OPTIONS }, encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, ['-p', 'process.env.NODE_OPTIONS'], options)).toBe(`${left}\n`);
});
