import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, scratchFolder } from '@nx-impact/testing/repository';

test('the command keeps its bytecode, and replaces it when that is cut short or of another build', () => {
  const dist = scratchFolder();
  for (const name of ['cli.js', 'cli-main.js']) cpSync(join(projectRoot, 'dist', name), join(dist, name));
  symlinkSync(join(projectRoot, 'node_modules'), join(dist, 'node_modules'), 'junction');
  const help = () =>
    spawnSync(process.execPath, [join(dist, 'cli.js'), '--help'], { encoding: 'utf8' }).stdout;

  const first = help();
  const stored = join(dist, '.bytecode', readdirSync(join(dist, '.bytecode'))[0]);
  const { ino } = statSync(stored);
  expect(first).toContain('Run only the test files');
  expect([help(), statSync(stored).ino]).toEqual([first, ino]);

  writeFileSync(stored, readFileSync(stored).subarray(0, 1000));
  expect(help()).toBe(first);
  expect(statSync(stored).size).toBeGreaterThan(1000);

  const source = readFileSync(join(dist, 'cli-main.js'), 'utf8');
  writeFileSync(join(dist, 'cli-main.js'), source.replaceAll('Run only', 'Try only').replace(/.\n$/, 'z\n'));
  expect(help()).toContain('Try only the test files');
});
