// Gives each spec file what its worker, its browsers, its set-up and the servers did for it.
import type { FullProject } from '@playwright/test';
import type { Part } from '../record/events';
import { COMMON, writePart } from '../record/parts';
import { readScript } from '../record/scripts';
import type { FileEnd } from '../record/task/assemble';
import type { RecordingTask } from '../record/task/task';
import { gatherServers } from '../servers/gather';
import { unrecordedBrowser, withDependencies } from './projects';
import { type Stretch, stretches } from './stretches';
import { millisecondsOf, resultOf, type SpecRun } from './verdicts';

export interface EndedRun {
  readonly specs: readonly SpecRun[];
  readonly projects: readonly FullProject[];
  /** When the global setup began, if there is one. */
  readonly setupBegan: number | undefined;
  /** Whether something failed outside the tests, such as a fixture's teardown. */
  readonly hasErrors: boolean;
}

export function finishRecording(task: RecordingTask, run: EndedRun): void {
  const { session } = task;
  const all = stretches.read(session.folder);
  const began = Math.min(...all.filter(({ usesServers }) => usesServers).map(({ from }) => from));
  const servers = gatherServers(session, { from: run.setupBegan ?? began, to: began });
  const watched = new Set(all.map(({ testId }) => testId));
  const specFiles = new Set(run.specs.map(({ path }) => path));
  const ownerOf = new Map(run.specs.flatMap((spec) => spec.tests.map(({ id }) => [id, spec])));
  const projectOf = (spec: SpecRun | undefined) => spec?.project.project();
  // A worker serves one project.
  const projectOfWorker = new Map(
    all.flatMap(({ worker, testId }) => (testId ? [[worker, projectOf(ownerOf.get(testId))] as const] : [])),
  );
  const modules = new Map<string, string>();
  const moduleOf = (id: string) =>
    modules.get(id) ?? modules.set(id, readScript(session, id).path).get(id) ?? '';

  /** A worker keeps the modules that earlier files loaded, but no file depends on another spec. */
  const inherited = ({ events, runs }: Part): Part => ({
    events: events.filter(({ value }) => !specFiles.has(value)),
    runs: runs.filter(({ script }) => !specFiles.has(moduleOf(script))),
  });
  const partsOf = (spec: SpecRun): Part[] => {
    const own = all.filter(
      ({ file, worker }) => file === spec.path && projectOfWorker.get(worker) === projectOf(spec),
    );
    const isBefore = (earlier: Stretch) =>
      own.some(({ worker, to }) => worker === earlier.worker && (earlier.isForAll || earlier.from < to));
    const lasting = all.filter((stretch) => stretch.lasts && !own.includes(stretch) && isBefore(stretch));
    const spans = [...own, ...lasting].filter(({ usesServers }) => usesServers);
    return [...own, ...lasting.map(inherited), ...servers.during(spans)];
  };
  const withSetUp = (spec: SpecRun): SpecRun[] => {
    const project = projectOf(spec);
    const needed = project ? withDependencies([project], run.projects).slice(1) : [];
    return [spec, ...run.specs.filter((other) => needed.some((each) => each === projectOf(other)))];
  };
  const isWatched = ({ tests }: SpecRun) =>
    tests.every(({ id, expectedStatus }) => watched.has(id) || expectedStatus === 'skipped');

  const ends = [...specFiles].flatMap((path): FileEnd[] => {
    const specs = run.specs.filter((spec) => spec.path === path);
    const recorded = specs.filter((spec) => !unrecordedBrowser(projectOf(spec) ?? { use: {} }));
    const needed = [...new Set(recorded.flatMap(withSetUp))];
    if (needed.length === 0 || !needed.every(isWatched)) return [];
    for (const part of new Set(needed.flatMap(partsOf))) writePart(session, path, part);

    const result = resultOf(recorded.flatMap(({ tests }) => tests));
    const isSound = !run.hasErrors && needed.every(({ tests }) => resultOf(tests) === 'passed');
    const milliseconds = millisecondsOf(specs.flatMap(({ tests }) => tests));
    return [{ path, result: result === 'passed' && !isSound ? 'partial' : result, milliseconds }];
  });
  for (const part of servers.startUp) writePart(session, COMMON, part);
  task.finish(ends, { served: servers.served });
}
