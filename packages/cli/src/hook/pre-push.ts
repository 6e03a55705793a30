import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { valueAt } from '@nx-impact/core/editing';
import { UserError } from '@nx-impact/core/model';
import { askGit, emptyTree, git, openSnapshot } from '@nx-impact/core/snapshot';
import { run } from '@nx-impact/plugin/run';
import { separateGeneratedCode, withCommitCheckedOut, withRecordsLent } from '@nx-impact/plugin/scratch';
import { someOf } from '@nx-impact/plugin/tasks';
import { findWorkspaceRoot, loadWorkspace } from '@nx-impact/plugin/workspace';
import { inertLine } from '../reports/inert';
import { terminalReport } from '../reports/terminal';
import { gateChange } from '../review/gate';
import { compareWithCheckout, differingLockfile, isNote, reasonForScratch } from './difference';
import { readPushes, type Commits } from './pushes';

type Targets = readonly string[] | undefined;

interface Verdict {
  readonly refused: boolean;
  readonly summary: string;
}

const allow = (summary: string): Verdict => ({ refused: false, summary });
const refuse = (summary: string): Verdict => ({ refused: true, summary });
const tell = (line: string) => console.log(inertLine(`nx-impact: ${line}`));

export async function prePush(targets: Targets): Promise<void> {
  if (process.stdin.isTTY) throw new UserError('This command reads refs from git: let git push run it.');
  let passed = false;
  try {
    passed = await checkPushes(await text(process.stdin), targets);
  } finally {
    if (!passed) {
      tell('the push is refused. git push --no-verify skips this check.');
      process.exitCode = 1;
    }
  }
}

async function checkPushes(input: string, targets: Targets): Promise<boolean> {
  const root = findWorkspaceRoot(process.cwd());
  await forgetGitVariables(root);
  const defaultBase = await defaultBaseOf(root);
  for (const push of await readPushes(root, input, defaultBase)) {
    const { refused, summary } =
      'unchecked' in push
        ? allow(`not checked, as ${push.unchecked}.`)
        : await check(root, push, (at) => judge(at, push, defaultBase, targets), targets);
    tell(`${push.ref}: ${summary}`);
    if (refused) return false;
  }
  return true;
}

/** Has the commit judged in the checkout where that is as good as the commit, and otherwise in a scratch checkout. */
async function check(
  root: string,
  { commit }: Commits,
  judgeIn: (root: string) => Promise<Verdict>,
  targets: Targets,
): Promise<Verdict> {
  if ((await askGit(root, ['cat-file', '-t', `${commit}:./nx.json`])) === undefined)
    return allow('not checked, as it holds no Nx workspace.');

  let difference = await compareWithCheckout(root, commit);
  let reason = await reasonForScratch(root, difference, targets);
  if (!reason) {
    const verdict = await judgeIn(root);
    // The user may have gone on working. What the tests themselves leave behind is new, and so does not count.
    difference = await compareWithCheckout(root, commit);
    const edit = difference.changes.find((change) => change.kind !== 'added' && !isNote(change));
    if (!edit) return verdict;
    reason = `${edit.path} changed during the check`;
  }

  const lockfile = await differingLockfile(difference);
  if (lockfile) {
    return refuse(
      `it cannot be tested, as its ${lockfile} asks for other packages than the working tree's. Check it out with no uncommitted change to that file, install, and push again.`,
    );
  }
  tell(`testing ${commit.slice(0, 9)} in a scratch checkout, as ${reason}.`);
  const differing = difference.changes.filter((change) => !isNote(change)).map(({ path }) => path);
  return withCommitCheckedOut({ root, commit, differing }, async (scratch) => {
    const sources = await separateGeneratedCode(
      root,
      commit,
      await loadWorkspace(await openSnapshot(scratch)),
    );
    const verdict = await withRecordsLent(root, scratch, () => judgeIn(scratch));
    if (!verdict.refused || sources.length === 0) return verdict;
    return refuse(
      `${verdict.summary} The code generated from ${someOf(sources)} was left out, as the working tree differs there. If a test needs it, check the commit out with no such change, generate it, and push again.`,
    );
  });
}

async function judge(root: string, { base, commit }: Commits, defaultBase: string, targets: Targets) {
  // Against nothing, the gate would take all the coupling that there has ever been for new.
  const gateBase = base ?? (await askGit(root, ['merge-base', '--end-of-options', defaultBase, commit]));
  const isGated = gateBase !== undefined && gateBase !== commit;
  if (isGated) {
    const review = await gateChange(root, { base: gateBase, head: commit });
    console.log(terminalReport(review));
    if (!review.verdict.passed) return refuse('the gate failed.');
  }
  const passed = await run(root, { base: base ?? (await emptyTree(root)), head: '' }, { targets });
  const tests = base ? 'the selected tests' : 'the tests of the whole workspace';
  return passed ? allow(`${isGated ? 'the gate and ' : ''}${tests} passed.`) : refuse(`${tests} failed.`);
}

/** Nx is asked only if it must be, since unfinished work in the checkout may keep it from answering. */
async function defaultBaseOf(root: string): Promise<string> {
  const nxJson = readFileSync(join(root, 'nx.json'), 'utf8');
  const own = valueAt(nxJson, ['defaultBase']) ?? valueAt(nxJson, ['affected', 'defaultBase']);
  if (typeof own === 'string') return own;
  if (!valueAt(nxJson, ['extends'])) return 'main';
  return (await loadWorkspace(await openSnapshot(root))).defaultBase;
}

/** Git points its hooks at this repository, which would make a test's own `git init` or `git commit` act on it. */
async function forgetGitVariables(root: string): Promise<void> {
  for (const name of (await git(root, ['rev-parse', '--local-env-vars'])).split('\n'))
    delete process.env[name];
}
