import type { ProjectGraph, TargetConfiguration } from '@nx/devkit';
import { projectRoot } from '@nx-impact/testing/repository';
import { projectSelectionInput, SHARED_SELECTION_INPUT } from '../wiring';
import { parseNxArguments } from './arguments';
import { consumerFinder, scheduleOf } from './consumers';
import { planTasks, type Circumstances } from './plan-tasks';
import type { RunTarget } from './run-targets';

type Targets = Record<string, TargetConfiguration>;
const wired = { cache: true, inputs: ['default', 'impactSelection'], outputs: ['{projectRoot}/coverage'] };
const selectionOf = (project: string, more: Partial<RunTarget> = {}): RunTarget => ({
  project,
  target: 'test',
  runner: 'any',
  enforcesCoverage: false,
  selected: ['a'],
  skipped: ['b'],
  ...more,
});

/** Plans `nx affected` with every target. Projects named `bare…` have no variable of their own. */
function plan(
  projects: Record<string, Targets>,
  selections = [selectionOf('lib')],
  more: Partial<Circumstances> = {},
) {
  const nodes = Object.entries(projects).map(([name, given]) => {
    const entries = Object.entries(given).map(([key, target]) => [key, { executor: 'any:thing', ...target }]);
    const targets = Object.fromEntries(entries);
    const namedInputs = name.startsWith('bare') ? {} : { impactSelection: projectSelectionInput(name) };
    return [name, { name, type: 'lib', data: { root: name, targets, namedInputs } }];
  });
  const dependencies = Object.fromEntries(Object.keys(projects).map((name) => [name, []]));
  const graph: ProjectGraph = { nodes: Object.fromEntries(nodes), dependencies };
  const args = parseNxArguments(['affected', '-t', ...Object.values(projects).flatMap(Object.keys)]);
  return planTasks(selections, {
    graph,
    nxJson: { namedInputs: { impactSelection: SHARED_SELECTION_INPUT } },
    configuration: undefined,
    consumersOf: consumerFinder(scheduleOf(graph, args, projectRoot), graph, selections),
    ...more,
  }).tasks;
}

test("a project's digest follows what it skips, and no other project's selection", () => {
  const digests = (skipped: string[]) =>
    plan({ lib: { test: wired }, app: { test: wired } }, [
      selectionOf('lib'),
      selectionOf('app', { skipped }),
    ]).map(({ input }) => input?.value);
  const [before, after] = [digests(['b']), digests(['c'])];
  expect(after[0]).toBe(before[0]);
  expect(after[1]).not.toBe(before[1]);
  expect(digests([])).toEqual([before[0], undefined]);
});

test('projects that share a variable share one digest', () => {
  const [one, two] = plan({ bare1: { test: wired }, bare2: { test: wired } }, [
    selectionOf('bare1'),
    selectionOf('bare2'),
  ]);
  expect(one!.input).toEqual({ name: 'NX_IMPACT_SELECTION', value: two!.input!.value });
});

test('a cached target without the input is not narrowed, and an uncached one is', () => {
  expect(plan({ lib: { test: { cache: true } } })[0]!.refusal).toContain('add "impactSelection"');
  expect(plan({ lib: { test: {} } })[0]!.refusal).toBeUndefined();
});

test('an unsure base keeps cache hits only where the real base is hashed', () => {
  const digest = (project: string, value: string, always: boolean) =>
    plan({ [project]: { test: wired } }, [selectionOf(project)], { nonce: { value, always } })[0]!.input!
      .value;
  expect(digest('lib', '1', false)).toBe(digest('lib', '2', false));
  expect(digest('lib', '1', true)).not.toBe(digest('lib', '2', true));
  expect(digest('bare', '1', false)).not.toBe(digest('bare', '2', false));
});

test('a target that lacks the configuration keeps its default one', () => {
  const test = { ...wired, configurations: { ci: {}, local: {} }, defaultConfiguration: 'local' };
  const under = (configuration: string) =>
    plan({ lib: { test } }, undefined, { configuration })[0]!.configuration;
  expect([under('ci'), under('production')]).toEqual(['ci', 'local']);
});

describe('records', () => {
  const recorded = (more: Partial<RunTarget>, skippedWithout: string[]) => {
    const records = { held: {}, observed: [], milliseconds: {}, skippedWithout };
    return [selectionOf('lib', { usesRecords: true, records, ...more })];
  };
  const digest = (more: Partial<RunTarget>, skippedWithout = ['b'], rerun?: string) =>
    plan({ lib: { test: wired } }, recorded(more, skippedWithout), { rerun })[0]!.input?.value;
  const allSkipped = { selected: [], skipped: ['a', 'b'], byRecord: ['a'] };

  test('machines with different records have one digest', () => expect(digest(allSkipped)).toBe(digest({})));

  test('a task that only records may narrow never shares its digest with a full run', () => {
    expect(digest({ selected: ['a', 'b'], skipped: [] }, [])).toBe(digest(allSkipped, []));
    expect(digest(allSkipped, [])).toBeDefined();
  });

  test('no pass is replayed over a known failure, or in place of a recording', () => {
    expect(digest({ selected: ['a', 'b'], skipped: [], failed: ['b'] })).not.toBe(digest({}));
    expect(digest({}, ['b'], 'one')).not.toBe(digest({}, ['b'], 'two'));
  });
});

describe('coverage', () => {
  const report = { dependsOn: ['test'] };
  const refusal = (targets: Targets, more: Partial<RunTarget>) =>
    plan({ lib: targets }, [selectionOf('lib', more)])[0]!.refusal;

  test('a task with thresholds is narrowed only if its runner carries coverage over', () => {
    expect(refusal({ test: wired }, { enforcesCoverage: true })).toContain('collects coverage');
    expect(refusal({ test: wired }, { enforcesCoverage: true, carriesCoverage: true })).toBeUndefined();
  });

  test('a no-op that waits for the tests consumes nothing, but a task behind it may', () => {
    const all = { executor: 'nx:noop', dependsOn: ['test'] };
    expect(refusal({ test: wired, all }, {})).toBeUndefined();
    expect(refusal({ test: wired, all, report: { dependsOn: ['all'] } }, {})).toContain('lib:report');
  });

  test('a consumer gets whole coverage, but not the files that tests write themselves', () => {
    const pacts = { ...wired, outputs: ['{projectRoot}/pacts'] };
    expect(refusal({ test: wired, report }, { carriesCoverage: true })).toBeUndefined();
    expect(refusal({ test: pacts, report }, { carriesCoverage: true })).toContain('{projectRoot}/pacts');
  });

  test('traces are no output that a task could consume', () => {
    const test = { ...wired, outputs: ['{workspaceRoot}/.nx/impact/traces/{projectName}/test'] };
    expect(refusal({ test, report }, {})).toBeUndefined();
  });
});
