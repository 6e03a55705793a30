// Judges each of a checkout's last commits against its first parent, and prints every finding.
// Usage: npm run replay:gate -- CHECKOUT [--commits 100] [--options '{"rules":{...}}']...
import { parseArgs } from 'node:util';
import { loadRevisions } from '@nx-impact/core/coupling/gate';
import { judge } from '@nx-impact/core/coupling/judge';
import { languageOf } from '@nx-impact/core/languages/registry';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { git } from '@nx-impact/core/snapshot/git';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { loadWorkspace } from '@nx-impact/plugin/workspace/load';
import { parseOptions } from '@nx-impact/plugin/workspace/options';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace/root';

async function replay() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      commits: { type: 'string', default: '100' },
      options: { type: 'string', multiple: true, default: ['{}'] },
    },
  });
  const root = findWorkspaceRoot(positionals[0] ?? '.');
  const workingTree = await openSnapshot(root);
  const workspace = await loadWorkspace(workingTree);
  const trials = values.options.map((text) => ({
    text,
    options: parseOptions({ gate: JSON.parse(text) }).gate,
    failed: 0,
    warned: 0,
  }));

  const log = await git(root, [
    'log',
    '--first-parent',
    '--min-parents=1',
    '-n',
    values.commits,
    '--format=%h %s',
  ]);
  const commits = log.trim().split('\n');
  for (const commit of commits) {
    const [head] = commit.split(' ');
    const comparison = await compareRevisions(root, { base: `${head}^`, head }, '', workingTree);
    // A finding needs a reference in a changed file that is not a test.
    if (!comparison.changes.some(({ path }) => languageOf(path)?.isTest(path) === false)) continue;
    const revisions = await loadRevisions(comparison, workspace);
    for (const trial of trials) {
      const { passed, findings } = judge(revisions, trial.options);
      if (findings.length === 0) continue;
      trial[passed ? 'warned' : 'failed']++;
      console.log(`${commit} ${trial.text}`);
      for (const { severity, rule, file, line, message } of findings) {
        console.log(`  ${severity} ${rule} ${file}:${line} ${message}`);
      }
    }
  }
  for (const { text, failed, warned } of trials) {
    console.log(`${text}: of ${commits.length} commits, ${failed} fail and ${warned} only warn`);
  }
}

void replay();
