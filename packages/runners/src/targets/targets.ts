import type { OpaqueTarget, Project, Snapshot, TargetId, TestTarget, Workspace } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { asForwarded, forwardingOf } from './forwarding';
import { endToEndSign, isNamedLikeTests, otherRunner } from './other-tests';
import { runners } from '../registry';
import type { Runner, RunnerTarget } from '../runner';

/** The targets with these names, or all that run tests, sorted by project and name. */
export async function loadTestTargets(
  workspace: Workspace,
  workingTree: Snapshot,
  names?: readonly string[],
  isWanted: (task: TargetId) => boolean = () => true,
): Promise<TestTarget[]> {
  const found: TestTarget[] = [];
  const recognised = new Map<Runner, Asked[]>(runners.map((runner) => [runner, []]));
  for (const project of workspace.projects) {
    for (const [name, target] of Object.entries(project.targets)) {
      if (names?.length && !names.includes(name)) continue;
      const candidate = { id: { project: project.name, target: name }, project, target };
      if (!isWanted(candidate.id)) continue;
      // Without names, the target at the end is listed by itself.
      const asked = names?.length ? followed(candidate, workspace, workingTree) : direct(candidate);
      const verdict = classify(asked.last, Boolean(names?.length), workspace, workingTree);
      if (verdict && 'reason' in verdict)
        found.push(asked.rename({ ...asked.last.id, ...verdict, kind: 'opaque', configFiles: [] }));
      else if (verdict) recognised.get(verdict)?.push(asked);
    }
  }
  // One runner at a time, because each may use every core.
  for (const [runner, asked] of recognised) {
    const targets = asked.map(({ last }) => last);
    const described = targets.length > 0 ? await runner.describe(targets, workspace, workingTree) : [];
    const marked = described.map((target, at) => markedEndToEnd(target, targets[at]?.project, workspace));
    found.push(...marked.map((target, at) => asked[at]?.rename(target) ?? target));
  }
  const order = ({ project, target }: TestTarget) => `${project}\0${target}`;
  return found.sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

/** The target that starts the runner, and how its description becomes that of the target which was asked about. */
interface Asked {
  readonly last: RunnerTarget;
  readonly rename: (described: TestTarget) => TestTarget;
}

function direct(target: RunnerTarget): Asked {
  return { last: target, rename: (described) => described };
}

function followed(first: RunnerTarget, workspace: Workspace, head: Snapshot): Asked {
  const forwarding = forwardingOf(first, workspace, head);
  if (
    !forwarding ||
    first.target.continuous ||
    endToEndSign(first.id.target, first.project, workspace.projects)
  )
    return direct(first);
  // Arguments that narrow a runner would have to survive two shells.
  const { project, target } = forwarding.last;
  const commands = commandsOf(project, target, head);
  if (runners.some((runner) => runner.narrowWith && runner.recognises(target, commands)))
    return direct(first);
  return { last: forwarding.last, rename: (described) => asForwarded(described, first, forwarding) };
}

function markedEndToEnd(
  target: TestTarget,
  project: Project | undefined,
  { projects }: Workspace,
): TestTarget {
  const sign = project && endToEndSign(target.target, project, projects);
  if (!sign || target.kind === 'opaque') return target;
  return {
    ...target,
    suites: target.suites.map((suite) => ({ ...suite, endToEnd: suite.endToEnd ?? { sign } })),
  };
}

/** The runner to ask, the reason why the target can only run whole, or undefined if it is not a test target. */
function classify(
  { id, project, target }: RunnerTarget,
  named: boolean,
  workspace: Workspace,
  head: Snapshot,
): Runner | Pick<OpaqueTarget, 'reason' | 'fixable'> | undefined {
  if (target.nonAtomizedTarget) {
    const reason = `It is an atomized form of "${target.nonAtomizedTarget}": name that target instead.`;
    return named ? { reason } : undefined;
  }
  const commands = commandsOf(project, target, head);
  const runner = runners.find((candidate) => candidate.recognises(target, commands));
  if (target.continuous || runner?.watches?.(target, commands)) {
    return named
      ? { reason: 'It keeps running and watches files: name a target that runs once.' }
      : undefined;
  }
  const other = runner ? undefined : otherRunner(target, commands);
  const isIdle = target.executor === 'nx:noop' || commands.some(({ program }) => program === 'nx');
  if (!runner && !other && !named && (isIdle || !isNamedLikeTests(id.target))) return undefined;

  const sign = endToEndSign(id.target, project, workspace.projects);
  if (sign && !runner?.followsSubject)
    return { reason: `End-to-end tests do not import their subject, and ${sign}.` };
  if (runner) return runner;
  if (other && !runners.some(({ name }) => name === other))
    return { reason: `It runs ${other}, which cannot be narrowed.` };
  const started = commands.map(({ program }) => program).join(', ') || target.executor;
  const supported = other ?? `one of ${runners.map(({ name }) => name).join(', ')}`;
  const reason = `It starts ${started}, which is not understood. To narrow it, have the target start ${supported} directly.`;
  return { reason, fixable: other !== undefined };
}
