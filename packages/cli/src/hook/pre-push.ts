import { text } from 'node:stream/consumers';
import { UserError } from '@nx-impact/core/model/error';
import type { Snapshot } from '@nx-impact/core/model/snapshot';
import { changesBetween } from '@nx-impact/core/snapshot/compare';
import { git } from '@nx-impact/core/snapshot/git';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { findCommit } from '@nx-impact/core/snapshot/revisions';
import { run } from '@nx-impact/plugin/run/run';
import { loadWorkspace } from '@nx-impact/plugin/workspace/load';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace/root';
import { counted } from '../reports/counted';
import { inertLine } from '../reports/inert';
import { terminalReport } from '../reports/terminal';
import { gateChange } from '../review/gate';
import { readPushes, type Commits } from './pushes';

export async function prePush(targets: readonly string[] | undefined): Promise<void> {
  if (process.stdin.isTTY) throw new UserError('This command reads refs from git: let git push run it.');
  const input = await text(process.stdin);
  const root = findWorkspaceRoot(process.cwd());
  await forgetGitVariables(root);
  const workingTree = await openSnapshot(root);
  const { defaultBase } = await loadWorkspace(workingTree);

  for (const push of await readPushes(root, input, defaultBase)) {
    const { refused, summary } =
      'unchecked' in push
        ? allow(`not checked, as ${push.unchecked}.`)
        : await check(push, workingTree, targets);
    console.log(inertLine(`nx-impact: ${push.ref}: ${summary}`));
    if (!refused) continue;
    console.log('nx-impact: the push is refused. git push --no-verify skips this check.');
    process.exitCode = 1;
    return;
  }
}

const allow = (summary: string) => ({ refused: false, summary });
const refuse = (summary: string) => ({ refused: true, summary });

/** The gate reads the commits themselves. Tests can only run on what is checked out. */
async function check(
  { base, commit }: Commits,
  workingTree: Snapshot,
  targets: readonly string[] | undefined,
) {
  const { root } = workingTree;
  const review = await gateChange(root, { base, head: commit });
  console.log(terminalReport(review));
  const differing = changesBetween(await openSnapshot(root, commit), workingTree).map(({ path }) => path);
  const gate = differing.includes('nx.json') ? "the gate, under the working tree's nx.json," : 'the gate';
  if (!review.verdict.passed) return refuse(`${gate} failed.`);
  if (commit !== (await findCommit(root, 'HEAD'))) {
    return allow(`${gate} passed. These commits were NOT tested, as they are not checked out.`);
  }

  const passed = await run(root, { base, head: '' }, { targets });
  if (differing.length === 0) {
    return passed ? allow('the gate and the selected tests passed.') : refuse('the selected tests failed.');
  }
  const tree = `the working tree, which differs from the push in ${counted(differing.length, 'file')}, such as ${differing[0]}`;
  const advice = 'To test the commits alone, run git stash --include-untracked first.';
  return passed
    ? allow(`${gate} passed. These commits were NOT tested: the tests ran on ${tree}. ${advice}`)
    : refuse(`the selected tests failed on ${tree}. ${advice}`);
}

/** Git points its hooks at this repository, which would make a test's own `git init` or `git commit` act on it. */
async function forgetGitVariables(root: string): Promise<void> {
  for (const name of (await git(root, ['rev-parse', '--local-env-vars'])).split('\n'))
    delete process.env[name];
}
