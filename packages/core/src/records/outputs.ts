// Records are checked before a task's prerequisites run, when what those write is stale or missing. So such a file is
// tied to the inputs of the task that writes it, and the task itself checks its content.
import type { Task } from '../generated/task-graph';
import { fixedPartOf } from '../generated/tasks';
import { partsOf, question } from './questions';

export interface UsedPaths {
  /** The keys of the paths that git ignores, and that the test read, listed or looked for. */
  readonly ignored: readonly string[];
  /** Other paths that it depends on. A prerequisite may write them too, though git lists them. */
  readonly others: readonly string[];
  /** The built files whose source maps lead back to the code that ran. */
  readonly mapped: readonly string[];
}

/** These only pass or fail. */
const CHECK_NAME = /^(lint|eslint|typecheck|type-check|check-types|format|test)$/;

export function questionsAboutOutputs(
  prerequisites: readonly Task[],
  { ignored, others, mapped }: UsedPaths,
): string[] {
  const writers = prerequisites.map((task) => ({
    task,
    written: (task.target.outputs ?? []).map(fixedPartOf),
  }));
  const writersOf = (path: string): Task[] =>
    writers.filter(({ written }) => written.some((output) => overlap(output, path))).map(({ task }) => task);
  const madeFrom = ({ project }: Task): string => question('made-from', project.name);

  // A task that declares no outputs may leave anything anywhere, as one that seeds a database does.
  const undeclared = writers.filter(
    ({ task: { name, target }, written }) =>
      written.length === 0 && target.executor !== 'nx:noop' && !target.continuous && !CHECK_NAME.test(name),
  );
  const questions = undeclared.map(({ task }) => madeFrom(task));
  for (const key of ignored) {
    const tasks = writersOf(partsOf(key)[1]);
    questions.push(...(tasks.length > 0 ? tasks.map(madeFrom) : [question('disk', key)]));
  }
  if (writers.length > 0) questions.push(...others.flatMap(writersOf).map(madeFrom));
  for (const path of mapped) {
    const tasks = writersOf(path);
    const ofTasks = tasks.map(({ project }) => question('made-with', project.name));
    questions.push(...(tasks.length > 0 ? ofTasks : [question('all', '')]));
  }
  return questions;
}

function overlap(output: string, path: string): boolean {
  return output === '.' || `${path}/`.startsWith(`${output}/`);
}
