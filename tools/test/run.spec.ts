import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** Lists the suites of `npm test` on a machine that has no Chromium, and nothing to install it with. */
function listWithoutChromium(variables) {
  return spawnSync(process.execPath, [join(__dirname, 'run.mjs'), '--listTests', '--no-watchman'], {
    cwd: join(__dirname, '../..'),
    env: { PATH: join(__dirname, 'no-programs'), ...variables },
    encoding: 'utf8',
  });
}

test('a suite whose program cannot be installed is left out, with the reason', () => {
  const { status, stdout, stderr } = listWithoutChromium({});

  expect(status).toBe(0);
  expect(stdout).toContain('e2e/gate.spec.ts');
  expect(stdout).not.toContain('e2e/graph.spec.ts');
  expect(stderr).toMatch(/Left out e2e\/graph.spec.ts.*: Chromium is missing/);
});

test('in CI, a suite that cannot run fails the command', () => {
  const { status, stderr } = listWithoutChromium({ CI: 'true' });

  expect(status).toBe(1);
  expect(stderr).toContain('Chromium is missing');
});
