import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '@nx-impact/testing/repository';
import { setsNodeOptions } from './node-options';

test.each([
  ['.env', true],
  ['app/.serve.env', true],
  ['settings/named', true],
  ['settings/local', true],
  ['settings/.env', false],
])('NODE_OPTIONS in %s may reach a task: %s', (file, expected) => {
  const root = scratchFolder();
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), 'NODE_OPTIONS=--no-warnings');
  const serve = {
    options: { envFile: 'settings/named' },
    configurations: { local: { envFile: 'settings/local' } },
  };
  const graph = { nodes: { app: { data: { root: 'app', targets: { serve, build: {} } } } } };
  expect(setsNodeOptions(root, graph as never)).toBe(expected);
});
