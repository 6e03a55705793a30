import { createRepository } from '@nx-impact/testing/repository';
import { sketchProject } from '@nx-impact/testing/sketch';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { runners } from '../registry';
import { commandsOf } from './commands';

const { root } = createRepository({}, { borrowModules: false });

test.each([
  ['vitest dev', true],
  ['vitest --mode=test watch', true],
  ['vitest --coverage -w', true],
  ['jest --watchAll=true', true],
  ['vitest run --mode dev', false],
  ['vitest --project watch', false],
  ['vitest run dev', false],
  ['vitest --run --ui', false],
  ['jest --watchAll false', false],
  ['jest -w 2', false],
  ['rm -rf dev && vitest', false],
])('whether "%s" keeps running is %s', async (line, expected) => {
  const project = sketchProject('a', { test: line });
  const target = project.targets['test']!;
  const commands = commandsOf(project, target, await openSnapshot(root));
  const runner = runners.find((each) => each.recognises(target, commands));
  expect(runner?.watches?.(target, commands)).toBe(expected);
});
