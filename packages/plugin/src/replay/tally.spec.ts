import { tally, tallyCommit } from './tally';

/** A commit in a workspace whose projects `a` and `b` have two tests each. `reasons` are by test file. */
function commit(byNx: string[], reasons: Record<string, [kind: string, message: string]>) {
  const targets = ['a', 'b'].map((project) => {
    const all = [`${project}1`, `${project}2`];
    return {
      project,
      selected: all.filter((file) => reasons[file]),
      skipped: all.filter((file) => !reasons[file]),
    };
  });
  const tests = Object.entries(reasons).map(([file, [kind, message]]) => ({
    file,
    reason: { kind, message, chain: [{ file: `${file}/yarn.lock` }] },
  }));
  const started = targets.filter(({ project }) => byNx.includes(project));
  return tallyCommit(
    { commit: '', parent: '', subject: '' },
    { tests, targets, wholeTargets: [] } as never,
    started as never,
  );
}

test('doubts are grouped by their wording, other causes by the name of their file, and shares are means', () => {
  const { totals, shares, causes } = tally([
    commit(['a', 'b'], { a1: ['widened', 'may observe a.ts, as lib/x.ts:3 has a local address'] }),
    commit(['a'], {
      a1: ['widened', 'may observe .env, as y.ts:10 has a local address'],
      a2: ['widened', 'may observe docs/b.md, as y.ts:10 has a local address'],
      b1: ['package', 'loads left-pad'],
      b2: ['package', 'loads lodash'],
    }),
  ]);
  expect(totals).toEqual({ all: 8, nx: 6, selected: 5, beyondNx: 2 });
  expect(shares).toEqual({ nx: 0.75, selected: 0.625, beyondNx: 0.25 });
  expect(causes).toMatchObject([
    { detail: 'may observe …, as … has a local address', commits: 2, testFiles: 3 },
    { detail: 'yarn.lock', commits: 1, testFiles: 2 },
  ]);
});
