import type { ProjectGraph, TaskGraph } from '@nx/devkit';
import { consumerFinder } from './consumers';

test.each([['a:test'], [{ id: 'a:test' }]])('a task that waits for %j consumes its outputs', (dependency) => {
  const [tests, report] = ['test', 'report'].map((target) => ({ project: 'a', target }));
  const graph = { nodes: { a: { data: { targets: { test: { outputs: ['coverage'] }, report: {} } } } } };
  const schedule = {
    tasks: { 'a:test': { target: tests }, 'a:report': { target: report } },
    dependencies: { 'a:test': [], 'a:report': [dependency] },
  };
  const consumersOf = consumerFinder(schedule as unknown as TaskGraph, graph as unknown as ProjectGraph, [
    tests,
  ]);
  expect(consumersOf(tests)).toEqual([report]);
});
