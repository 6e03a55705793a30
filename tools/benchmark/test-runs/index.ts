import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { scratchClone } from '../scratch';
import { chartOf } from './chart';
import { findHistory, type HistoryOptions } from './history';
import { startLane, step } from './lane';
import { type Clock, reportOf, rowsOf } from './report';
import { type Lane, Results } from './results';

export { LANES } from './results';

export interface TestRunOptions extends HistoryOptions {
  readonly folder?: string;
  readonly lanes: readonly Lane[];
  readonly coldCommits: number;
  readonly leaveOut?: readonly string[];
  readonly chart?: string;
  readonly name?: string;
  readonly clock: Clock;
}

/** The real commands for real commits, with and without the plugin. It goes on from where it last stopped. */
export async function testRuns(given: string, options: TestRunOptions): Promise<void> {
  const { lanes, leaveOut = [], chart, clock } = options;
  const checkout = resolve(given);
  const folder = options.folder ?? `tmp/test-runs/${basename(checkout)}`;
  mkdirSync(folder, { recursive: true });
  const results = new Results(realpathSync(folder));
  const history = results.history() ?? (await findHistory(scratchClone(checkout, leaveOut), options));
  results.save('history', history);

  const course = { checkout, leaveOut, results, history };
  for (const lane of lanes) await startLane(lane, course);
  const warm = lanes.filter((lane) => lane !== 'cold');
  for (const [round, commit] of history.commits.entries()) {
    // Each round starts one further along, so that drift favours none.
    const first = round % warm.length;
    for (const lane of [...warm.slice(first), ...warm.slice(0, first)]) await step(lane, commit, course);
  }
  if (lanes.includes('cold')) {
    const quickest = quickestCommits(results, options.coldCommits);
    for (const { id } of history.commits)
      await step('cold', { id, runsTests: quickest.includes(id) }, course);
  }

  const rows = rowsOf(history, results);
  if (rows.length === 0) return console.log('No commit has been timed in all lanes yet.');
  console.log(reportOf(rows, [results.progress('nx')?.full, results.progress('affected')?.full]));
  if (chart) writeFileSync(chart, chartOf(rows, options.name ?? basename(checkout), clock));
}

/** Starting without a cache costs much the same each time, so it weighs most where Nx alone is quickest. */
function quickestCommits(results: Results, count: number): string[] {
  return Object.entries(results.progress('nx')?.steps ?? {})
    .flatMap(([id, times]) => (times ? { id, wall: times.wall } : []))
    .sort((one, other) => one.wall - other.wall)
    .slice(0, count)
    .map(({ id }) => id);
}
