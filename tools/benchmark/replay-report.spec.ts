import type { ReasonKind } from '@nx-impact/core/model/selection';
import { replayReport, type Replayed } from './replay-report';

/** A commit in a workspace whose projects `a` and `b` have two tests each. */
function commit(name: string, nxProjects: string[], files: string[], kind: ReasonKind): Replayed {
  const reason = { kind, message: '', chain: [{ file: 'web/yarn.lock', note: 'changed' }] };
  const targets = ['a', 'b'].map((project) => {
    const all = [`${project}1`, `${project}2`];
    const selected = all.filter((file) => files.includes(file));
    const skipped = all.filter((file) => !files.includes(file));
    return { project, target: 'test', runner: 'jest', enforcesCoverage: false, selected, skipped };
  });
  const tests = files.map((file) => ({ file, project: file[0]!, target: 'test', reason }));
  const selection = { tests, targets, changedFiles: [], changedSymbols: [], wholeTargets: [], warnings: [] };
  return { commit: name, subject: '', target: 'test', nxProjects, selection, error: undefined };
}

test('the report averages over commits, owns up to those that failed, and ranks only widening', () => {
  const report = replayReport([
    commit('1', ['a', 'b'], ['a1'], 'uses'),
    commit('2', ['a'], ['a1', 'b1'], 'package'),
    { ...commit('3', [], [], 'uses'), selection: undefined, error: 'failed' },
  ]);
  expect(report).toContain('Commits counted: 2 of 3.');
  expect(report).toContain('37.5% selected, against 75.0% by Nx');
  expect(report).toContain("outside Nx's projects: 12.5%");
  expect(report.split('\n').slice(6)).toEqual(['| package | yarn.lock | 1 | 2 |']);
});
