// If `NX_IMPACT=off nx affected` fails, so do `nx affected` and `nx-impact run`.
// WORKSPACE_SEEDS=50 tries more workspaces, and WORKSPACE_SEEDS=1@37 only the one of that seed.
import fc from 'fast-check';
import { createNxWorkspace } from '@nx-impact/testing/nx-commands';
import { workspaceWithChange } from '@nx-impact/testing/random-workspace';

const [count = 2, first = 1] = (process.env['WORKSPACE_SEEDS'] ?? '2').split('@').map(Number);
const seeds = Array.from({ length: count }, (_, index) => first + index);
const AFFECTED = 'affected -t test e2e --base=main';

test.each(seeds)('no command is greener than Nx alone in workspace %i', (seed) => {
  const [sample] = fc.sample(workspaceWithChange, { seed, numRuns: 1, unbiased: true });
  if (!sample) throw new Error('No workspace was generated.');
  const { files, harmless, fault, description } = sample;
  const { nx, impact, write } = createNxWorkspace(files);

  // This also fills Nx's cache with passes that must not be replayed.
  write(harmless);
  expect(impact('run -t test e2e')).toMatchObject({ status: 0 });

  write(fault);
  // `run` goes first, so that it does not find what the others generate.
  const run = impact('run -t test e2e').status;
  const affected = nx(AFFECTED).status;
  const alone = nx(AFFECTED, { NX_IMPACT: 'off' }).status;
  // Every fault is real, so `run` fails even where Nx alone does not notice.
  expect({ description, run }).toEqual({ description, run: 1 });
  expect({ description, isGreener: alone !== 0 && affected === 0 }).toEqual({
    description,
    isGreener: false,
  });
});
