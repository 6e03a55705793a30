// Compares the lcov of narrowed runs with that of full runs, through Nx, for real edits of a clean checkout that has run `init`.
// Usage: npm run measure:coverage -- CHECKOUT NAME=FOLDER... [--target test] [--configuration NAME]
//          [--count 10] [--skip 0] [--remove PATH]
// NAME and FOLDER are those of a project. The target has to write `lcov.info` under `coverage`, which is deleted.
// --skip passes over the latest edits of each project. --remove also deletes a path, such as Vitest's cache, before each run.
import { spawnSync } from 'node:child_process';
import { realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { differences, readReport } from './lcov';
import { pastEdits, withEdit } from './past-edits';

/** After a larger edit, a project seldom has a file to skip. */
const MOST_FILES = 3;
/** How often a full run is repeated, to see whether a difference is also one between two full runs. */
const REPEATS = 2;
const REPORTS = 'coverage';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: 'string', default: 'test' },
    configuration: { type: 'string' },
    count: { type: 'string', default: '10' },
    skip: { type: 'string', default: '0' },
    remove: { type: 'string', multiple: true, default: [] },
  },
});
const [checkout = '.', ...given] = positionals;
const root = realpathSync(checkout);
const nxBin = createRequire(join(root, 'package.json')).resolve('nx/bin/nx.js');

function nx(args: string[], env: NodeJS.ProcessEnv = {}) {
  for (const path of [REPORTS, ...values.remove]) rmSync(join(root, path), { recursive: true, force: true });
  const flags = [`--targets=${values.target}`, '--skip-nx-cache', '--output-style=static'];
  if (values.configuration) flags.push(`--configuration=${values.configuration}`);
  const { status, stdout, stderr } = spawnSync(process.execPath, [nxBin, ...args, ...flags], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    env: { ...process.env, NX_DAEMON: 'false', NX_NO_CLOUD: 'true', ...env },
  });
  return { status, output: stdout + stderr, report: readReport(join(root, REPORTS)) };
}

type Outcome =
  'equal' | 'equal but for what varies' | 'different' | 'another verdict' | 'nothing skipped' | 'no report';

function compare(project: string): { outcome: Outcome; details: string[] } {
  const narrowed = nx(['affected', '--base=HEAD', `--exclude=*,!${project}`]);
  const [said = 'no line', ran, total] = /running (\d+) of (\d+) test files?/.exec(narrowed.output) ?? [];
  // Files that share a global scope may all run after all.
  const ranAll = ran === total || narrowed.output.includes('that share a global scope');
  if (ranAll) return { outcome: 'nothing skipped', details: [said] };

  const runFull = () => nx(['run-many', `--projects=${project}`], { NX_IMPACT: 'off' });
  const full = runFull();
  const details = [said, `exit ${narrowed.status} and ${full.status}`, `${full.report.size} entries`];
  // A test that times out in one run only is the usual cause, and the runner may then write no report.
  if (narrowed.status !== full.status)
    return { outcome: 'another verdict', details: [...details, narrowed.output, full.output] };
  let left = differences(narrowed.report, full.report);
  if (left.length === 0) return { outcome: full.report.size > 0 ? 'equal' : 'no report', details };
  for (let repeat = 0; repeat < REPEATS && left.length > 0; repeat++) {
    const varying = new Set(differences(full.report, runFull().report));
    left = left.filter((entry) => !varying.has(entry));
  }
  const listed = left.map((entry) => `\n  ${narrowed.report.has(entry) ? 'narrowed' : 'full'}: ${entry}`);
  return {
    outcome: left.length > 0 ? 'different' : 'equal but for what varies',
    details: [...details, ...listed],
  };
}

function measure(): void {
  const turns = given.map((pair) => {
    const [project = '', folder = ''] = pair.split('=');
    const edits = pastEdits(root, folder, MOST_FILES);
    for (let skipped = 0; skipped < Number(values.skip); skipped++) edits.next();
    return { project, edits, isRecorded: false };
  });
  const counts = new Map<Outcome, number>();
  let compared = 0;
  // The projects take turns, until enough edits have had a file skipped.
  for (let turn = turns.shift(); turn && compared < Number(values.count); turn = turns.shift()) {
    const { project, edits, isRecorded } = turn;
    const edit = edits.next().value;
    if (!edit) continue;
    if (!isRecorded)
      console.log(`${project}: recorded, exit ${nx(['run-many', `--projects=${project}`]).status}`);
    const { outcome, details } = withEdit(root, edit, () => compare(project));
    console.log(`${project} ${edit.commit}: ${outcome} (${details.join(', ')})`);
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (outcome.startsWith('equal') || outcome === 'different') compared++;
    turns.push({ ...turn, isRecorded: true });
  }
  console.log(Object.fromEntries(counts));
  if (counts.has('different') || counts.has('another verdict')) process.exitCode = 1;
}

measure();
