// The bridge's side of a recording. It lives as long as pytest does, so that it sees the working tree at both ends.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { memoise, type ScriptRun } from '@nx-impact/core/model';
import { PYTHON_PLATFORM } from '@nx-impact/core/trace';
import { beginTask, COMMON, type Event, type FileEnd, leavePart, runOf, type Session } from '../record';

type Deed = [kind: 'read' | 'list' | 'load' | 'variable' | 'copy' | 'process' | 'socket', value: string];

/** What one interpreter saw. With pytest-xdist there are several, and a file's tests may be spread over them. */
interface Summary {
  /** By test file, or for all alike. `ran` has the first lines of the functions that ran in each module. */
  readonly parts: Record<string, { ran: Record<string, number[]>; deeds: Deed[] }>;
  /** By test file, the ids of its tests, before any option deselected some. */
  readonly collected: Record<string, string[]>;
  readonly finished: string[];
  readonly partial: string[];
  readonly results: Record<string, { failed: boolean; milliseconds: number }>;
}

const INTERPRETER: Deed = ['variable', 'PYTHON_INSTALLATION'];
const PAST_THE_END = 2 ** 24;

export async function recordPytest(): Promise<void> {
  const task = await beginTask();
  if (!task) return;
  console.log('ready');
  // A process that a test forked may keep the pipe open, so the message ends with its line.
  const lines = createInterface({ input: process.stdin });
  const [line = '[]'] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  lines.close();
  process.stdin.destroy();
  const summaries: Summary[] = JSON.parse(line);

  const { session } = task;
  const runIn = runFinder(session);
  for (const [owner, { ran, deeds }] of summaries.flatMap(({ parts }) => Object.entries(parts))) {
    const runs = Object.entries(ran).map(([path, firstLines]) => runIn(path, firstLines));
    const events = [...deeds, ...(owner === COMMON ? [INTERPRETER] : [])].map(eventOf);
    // What ran before the watch began may have run in a module that also ran later.
    leavePart(session, owner, { runs, events: events.filter(({ kind }) => kind !== 'load') });
    const unwatched = deeds
      .filter(([kind]) => kind === 'load')
      .map(([, path]) => ({ ...runIn(path, []), idle: [] }));
    if (unwatched.length > 0) leavePart(session, owner, { runs: unwatched, events: [] });
  }
  task.finish(endsOf(summaries), { platform: PYTHON_PLATFORM });
}

/** The lines on which no function that ran begins are idle. */
function runFinder(session: Session): (path: string, firstLines: readonly number[]) => ScriptRun {
  const scriptOf = memoise((path: string) => runOf(session, [], { path, code: readFileSync(path, 'utf8') }));
  return (path, firstLines) => {
    const { script, idle: whole } = scriptOf(path);
    const edges = [1, ...firstLines.filter(Boolean).flatMap((line) => [line, line + 1]), PAST_THE_END];
    const distinct = edges.filter((line, index) => line !== edges[index % 2 === 0 ? index + 1 : index - 1]);
    // The recorder proves nothing idle in a file whose lines are in doubt.
    return { script, idle: whole.length > 0 ? distinct.flatMap((line) => [line, 0]) : [] };
  };
}

function eventOf([kind, value]: Deed): Event {
  const isGap = kind === 'process' || kind === 'socket';
  return isGap ? { kind: 'gap', value, time: 0, gap: { kind, note: value } } : { kind, value, time: 0 };
}

function endsOf(summaries: readonly Summary[]): FileEnd[] {
  const finished = new Set(summaries.flatMap((summary) => summary.finished));
  const paths = new Set(summaries.flatMap(({ results }) => Object.keys(results)));
  return Array.from(paths, (path) => {
    const results = summaries.flatMap((summary) => summary.results[path] ?? []);
    const isWhole = summaries.every(
      ({ collected, partial }) =>
        !partial.includes(path) && (collected[path] ?? []).every((id) => finished.has(id)),
    );
    return {
      path,
      result: results.some(({ failed }) => failed) ? 'failed' : isWhole ? 'passed' : 'partial',
      milliseconds: results.reduce((sum, { milliseconds }) => sum + milliseconds, 0),
    };
  });
}
