import type { Snapshot } from '@nx-impact/core/model/snapshot';
import { configurationKey } from './configuration-key';

const keyOf = (...paths: string[]) =>
  configurationKey({
    root: __dirname,
    files: new Map(paths.map((path) => [path, { blob: '1' }])),
  } as unknown as Snapshot);

test.each([
  ['libs/a/jest.config.ts', true],
  ['src/libs/b/jest.config.ts', true],
  ['src/libs/b/src/app.config.ts', false],
])('whether Nx is asked again about a new %s is %s', (path, isAsked) => {
  const projects = ['libs/a/project.json', 'src/libs/b/project.json'];
  expect(keyOf(...projects, path) !== keyOf(...projects)).toBe(isAsked);
});
