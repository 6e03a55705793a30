import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '@nx-impact/testing/repository';
import { setsNodeOptions, setsNodeOptionsFor } from './node-options';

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

test.each([
  ['.env', false, true],
  ['app/.env.test.local', false, true],
  ['app/.ci.env', false, true],
  ['app/.env.lint.local', false, false],
  ['other/.env', false, false],
  ['app/.env.test-ci', true, true],
])('NODE_OPTIONS in %s reaches app:test:ci (atomized: %s): %s', (file, isAtomized, expected) => {
  const root = scratchFolder();
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), 'NODE_OPTIONS=--no-warnings');
  const targets = { test: {}, 'test-ci': { metadata: isAtomized ? { nonAtomizedTarget: 'test' } : {} } };
  const graph = { nodes: { app: { data: { root: 'app', targets } } } };
  const task = { projectRoot: 'app', target: { project: 'app', target: 'test', configuration: 'ci' } };
  expect(setsNodeOptionsFor([task] as never, root, graph as never)).toBe(expected);
});
