import { workspaceFiles } from './workspace-files';

test('a seed decides the workspace, which has the size asked for', () => {
  const files = workspaceFiles(1000, 1);
  expect(files.size).toBe(1004);
  expect(workspaceFiles(1000, 1)).toEqual(files);
  expect(workspaceFiles(1000, 2)).not.toEqual(files);
});

test('the lowest library has far more importers than the median one', () => {
  const text = [...workspaceFiles(5000, 1).values()].join('');
  const importers = Array.from({ length: 20 }, (_, i) => text.split(`from '@ws/lib${i}'`).length - 1);
  expect(importers[0]).toBeGreaterThan(10 * importers.toSorted((a, b) => a - b)[10]!);
});
