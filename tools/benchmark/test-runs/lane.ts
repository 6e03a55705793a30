// One contender's walk through the history, in a clone of its own. Each step leaves the caches that the next one finds.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withoutCloud } from '@nx-impact/plugin/audit/cloud';
import { git, outputOf, program, run } from '../commands';
import { adopt, clearCaches, cloneInto } from '../scratch';
import type { Commit, History, Lane, Progress, Results, Times } from './results';

export interface Course {
  readonly checkout: string;
  readonly leaveOut: readonly string[];
  readonly results: Results;
  readonly history: History;
}

const MEASURE = join(
  dirname(require.resolve('nx-impact/package.json')),
  'tools/benchmark/test-runs/measure.py',
);
const STATIC = '--output-style=static';

/** Brings the lane's clone to the start of the history, with its caches filled, unless it has been there. */
export async function startLane(lane: Lane, course: Course): Promise<Progress> {
  const { results, history } = course;
  const known = results.progress(lane);
  if (known) return known;
  const root = join(results.folder, lane);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root);
  cloneInto(root, course.checkout, { leaveOut: course.leaveOut, packages: 'hard-links' });

  let full: Times | undefined;
  if (lane === 'run' || lane === 'cold') {
    // These start as the lane that has adopted the plugin did.
    await startLane('affected', course);
    git(root, 'fetch', '--quiet', join(results.folder, 'affected'), 'refs/benchmark/start');
    git(root, 'checkout', '--quiet', '--force', 'FETCH_HEAD');
    copyCaches(join(results.folder, 'caches-at-start'), join(root, '.nx'));
  } else {
    prepare(root, history);
    if (lane === 'affected') await adoptAndWarm(root, history);
    const command = program(root, 'nx', 'run-many', `--targets=${history.target}`, STATIC);
    full = await timed(root, command, `${root}-full`);
    git(root, 'update-ref', 'refs/benchmark/start', 'HEAD');
    if (lane === 'affected') copyCaches(join(root, '.nx'), join(results.folder, 'caches-at-start'));
  }
  copyCaches(join(root, '.nx'), `${root}-caches`);
  const progress = { head: git(root, 'rev-parse', 'HEAD'), full, steps: {} };
  results.save(lane, progress);
  return progress;
}

/** Times one commit, unless that has been done. All earlier ones must have been. */
export async function step(lane: Lane, { id, runsTests }: Omit<Commit, 'subject'>, course: Course) {
  const { results, history } = course;
  const progress = await startLane(lane, course);
  if (id in progress.steps) return;
  const root = join(results.folder, lane);
  // A step that was interrupted may have left its commit, and a part of its results.
  git(root, 'reset', '--quiet', '--hard', progress.head);
  copyCaches(`${root}-caches`, join(root, '.nx'));
  if (lane === 'cold') clearCaches(root);
  apply(root, id);

  const command =
    lane === 'run'
      ? program(root, 'nx-impact', 'run', `--target=${history.target}`, '--base=HEAD^', '--', STATIC)
      : program(root, 'nx', 'affected', `--targets=${history.target}`, '--base=HEAD^', STATIC);
  const times = runsTests ? await timed(root, command, `${root}-${id}`) : null;
  copyCaches(join(root, '.nx'), `${root}-caches`);
  const head = git(root, 'rev-parse', 'HEAD');
  results.save(lane, { ...progress, head, steps: { ...progress.steps, [id]: times } });
}

function prepare(root: string, { start, preparations }: History): void {
  git(root, 'checkout', '--quiet', '--force', start);
  for (const id of preparations) apply(root, id);
  const file = join(root, 'nx.json');
  writeFileSync(file, withoutCloud(readFileSync(file, 'utf8')));
  git(root, 'commit', '--quiet', '--all', '--allow-empty', '--message', 'Work without Nx Cloud');
}

/** Loading the configs and parsing the workspace for the first time are no part of the cost of recording. */
async function adoptAndWarm(root: string, { target }: History): Promise<void> {
  await adopt(root);
  await outputOf(root, program(root, 'nx-impact', 'select', `--target=${target}`, '--base=HEAD^'));
}

/** The adoption must not be part of any change, so each commit is applied on top of it. */
function apply(root: string, id: string): void {
  git(root, 'cherry-pick', '--mainline=1', '--keep-redundant-commits', '--strategy-option=theirs', id);
}

function copyCaches(from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  if (existsSync(from)) cpSync(from, to, { recursive: true, preserveTimestamps: true });
}

/** What the command printed is kept in `name.log`. */
async function timed(root: string, command: readonly string[], name: string): Promise<Times> {
  const env = { NX_CACHE_DIRECTORY: '.nx/cache' };
  const answer = `${name}.times`;
  const { stdout, stderr, failure } = await run(root, ['python3', MEASURE, answer, ...command], { env });
  writeFileSync(`${name}.log`, stdout + stderr);
  const { wall, cpu } = JSON.parse(readFileSync(answer, 'utf8'));
  rmSync(answer);
  console.error(`${name}: ${wall} s, ${cpu} s of CPU${failure ? ', FAILED' : ''}`);
  return { wall, cpu, passed: !failure };
}
