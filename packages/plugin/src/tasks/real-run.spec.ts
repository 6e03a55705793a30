import type { Workspace } from '@nx-impact/core/model/workspace';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { createRepository } from '@nx-impact/testing/repository';
import { rangeOfRun } from './real-run';

test.each([{ uncommitted: true }, { untracked: true }])(
  'a run with %j counts edited and untracked files alike',
  async (flags) => {
    const { root, write } = createRepository({ 'a.ts': '' }, { borrowModules: false });
    write({ 'a.ts': 'edited', 'new.spec.ts': '' });
    const range = await rangeOfRun(flags, { root, defaultBase: 'main' } as Workspace);
    const { changes } = await compareRevisions(root, range, 'main');
    expect(changes.map(({ path }) => path)).toEqual(['a.ts', 'new.spec.ts']);
  },
);
