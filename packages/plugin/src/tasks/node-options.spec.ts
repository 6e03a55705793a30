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

const byExecutor = { test: { executor: '@nx/vitest:test' } };
const atomized = { ...byExecutor, 'test-ci': { metadata: { nonAtomizedTarget: 'test' } } };
const byCommand = {
  test: { executor: 'nx:run-commands', options: { command: 'node --env-file=.env.own t.js' } },
};

test.each([
  ['.env', true, byExecutor],
  ['app/.env.test.local', true, byExecutor],
  ['app/.ci.env', true, byExecutor],
  ['app/.env.lint.local', false, byExecutor],
  ['other/.env', false, byCommand],
  ['app/.env.own', true, byCommand],
  ['app/.env.test-ci', true, atomized],
])('NODE_OPTIONS in %s may reach app:test:ci: %s', (file, expected, targets) => {
  const root = scratchFolder();
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), 'NODE_OPTIONS=--no-warnings');
  const graph = { nodes: { app: { data: { root: 'app', targets } } } };
  const task = { projectRoot: 'app', target: { project: 'app', target: 'test', configuration: 'ci' } };
  expect(setsNodeOptionsFor([task] as never, root, graph as never)).toBe(expected);
});
