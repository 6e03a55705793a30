import type { TestTarget } from '@nx-impact/core/model/test-target';
import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { loadTestTargets } from '@nx-impact/runners/targets/targets';
import { createRepository, type Files } from './repository';
import { sketchProject, sketchWorkspace } from './sketch';

/**
 * One repository whose runners are asked once, for many changes that leave their answers alone. `commands` has each
 * project's test command, or undefined for a project without tests. No project depends on another.
 */
export function describedWorkspace(files: Files, commands: Record<string, string | undefined>) {
  const repository = createRepository(files);
  const projects = Object.entries(commands).map(([name, test]) => sketchProject(name, test ? { test } : {}));
  const workspace = sketchWorkspace(repository.root, projects);
  let targets: TestTarget[] = [];
  beforeAll(async () => {
    targets = await loadTestTargets(workspace, await openSnapshot(repository.root));
  });

  const targetOf = (project: string) => targets.find((target) => target.project === project);

  /** The tests of a project that a change selects, each by its file's name up to the first dot. */
  async function selectedIn(project: string, change: Files): Promise<string[]> {
    const target = targetOf(project);
    if (target?.kind !== 'narrowable') throw new Error(target?.reason ?? `${project} has no test target.`);
    const tests = target.suites.flatMap((suite) => suite.tests);
    if (tests.length === 0) throw new Error(`${project} has no tests.`);
    repository.write(change);
    try {
      const comparison = await compareRevisions(repository.root, { base: 'main' }, 'main');
      const selection = await selectTests({ comparison, workspace, targets: [target] });
      return selection.tests.map(({ file }) => file.replace(/^.*\/|\..*$/g, '')).sort();
    } finally {
      repository.git('checkout', '--quiet', '.');
      repository.git('clean', '--quiet', '-fd');
    }
  }
  return { ...repository, targetOf, selectedIn };
}
