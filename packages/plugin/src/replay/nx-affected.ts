import { execa } from 'execa';
import { type TargetId, UserError } from '@nx-impact/core/model';
import { nxMajorVersion, nxScript } from '../tasks/installed-nx';
import type { PastCommit } from './history';

/** From this version Nx judges each task by its inputs. Earlier ones judge projects. */
const BY_TASK_FROM = 24;

/** Asks the workspace's Nx which of these tasks `nx affected` would start for a commit that is checked out. */
export async function affectedByNx<Task extends TargetId>(
  root: string,
  commit: PastCommit,
  tasks: readonly Task[],
): Promise<Task[]> {
  const judgesTasks = nxMajorVersion(root) >= BY_TASK_FROM;
  const answers = new Map<string | undefined, ReadonlySet<string>>();
  const affected: Task[] = [];
  for (const task of tasks) {
    const target = judgesTasks ? task.target : undefined;
    const projects = answers.get(target) ?? (await ask(root, commit, target, answers.size > 0));
    answers.set(target, projects);
    if (projects.has(task.project)) affected.push(task);
  }
  return affected;
}

async function ask(
  root: string,
  { commit, parent }: PastCommit,
  target: string | undefined,
  hasGraph: boolean,
): Promise<Set<string>> {
  const flags = [`--base=${parent}`, `--head=${commit}`, ...(target ? [`--with-target=${target}`] : [])];
  const { failed, stdout, stderr } = await execa(
    process.execPath,
    [nxScript(root), 'show', 'projects', '--affected', '--json', ...flags],
    {
      cwd: root,
      env: { NX_FORCE_REUSE_CACHED_GRAPH: String(hasGraph), NO_COLOR: '1' },
      stdin: 'ignore',
      reject: false,
    },
  );
  // Plugins may print before the answer.
  const answer = stdout.split('\n').findLast((line) => line.startsWith('['));
  if (!failed && answer) return new Set(JSON.parse(answer));
  const said = (stderr.trim() || stdout.trim()).replace(/\s+/g, ' ').slice(0, 200);
  throw new UserError(`Nx could not list the affected projects (${said}).`);
}
