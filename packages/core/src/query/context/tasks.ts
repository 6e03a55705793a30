import { stripVTControlCharacters } from 'node:util';

/** What one Nx task printed. A log that is not Nx's is one output without a project. */
export interface TaskOutput {
  readonly project: string | undefined;
  readonly lines: string[];
}

/** Longer lines are minified code or data, and would make the patterns slow. */
const LONGEST_LINE = 2000;
/** GitHub and Azure put the time before each line, and `gh run view --log` the job and the step too. */
const CI_PREFIX = /^(?:[^\t]*\t[^\t]*\t)?\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
/** Nx heads a task's output with this, after a mark for its result or a CI runner's command to fold it. */
const TASK_HEADING = /^\W*(?:group\W+)?nx run ([^\s:]+):\S/;

export function linesOf(log: string): string[] {
  const lines = stripVTControlCharacters(log).split(/\r\n?|\n/);
  return lines.filter((line) => line.length <= LONGEST_LINE);
}

/** Parts a log by task. Nx prints each task in one piece, or mixes their lines and puts the project before each. */
export function taskOutputs(log: string, projects: ReadonlySet<string>): TaskOutput[] {
  let current: TaskOutput = { project: undefined, lines: [] };
  const outputs = [current];
  const streams = new Map<string, TaskOutput>();
  for (const line of linesOf(log).map((line) => line.replace(CI_PREFIX, ''))) {
    const [, heading] = TASK_HEADING.exec(line) ?? [];
    const [, prefix = '', rest = ''] = /^(\S+):(?: (.*))?$/s.exec(line) ?? [];
    if (heading) outputs.push((current = { project: heading, lines: [] }));
    else if (projects.has(prefix)) {
      const stream = streams.get(prefix) ?? { project: prefix, lines: [] };
      streams.set(prefix, stream);
      stream.lines.push(rest);
    } else current.lines.push(line);
  }
  return [...outputs, ...streams.values()];
}
