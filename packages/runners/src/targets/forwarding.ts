// A target such as `nx run app:unit` only starts another. It is described as that one, under its own name.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { StartedTask, Snapshot, TestTarget, Workspace } from '@nx-impact/core/model';
import { type Command, commandsOf } from '../command/commands';
import { envFilesFor } from '../command/sole';
import type { RunnerTarget } from '../runner';

export interface Forwarding {
  /** The target at the end, in the configuration that it is started with. */
  readonly last: RunnerTarget;
  readonly through: readonly StartedTask[];
  /** The files of variables that Nx loads on the way. */
  readonly envFiles: readonly string[];
  /** Whether the last target runs just as it would if the user's command had named it. */
  readonly isTransparent: boolean;
}

type Projects = Pick<Workspace, 'projects' | 'unconfiguredProjects'>;

/** Flags that Nx keeps for itself, and that change nothing about the task. */
const NX_FLAG = /^--(output-?style=.*|verbose|skip-?nx-?cache|no-cloud|no-tui|tui=false)$/i;
const CONFIGURATION_FLAG = /^(?:-c|--configuration)(?:=(.+))?$/;

/** Undefined unless the target does nothing but have Nx start one other, which may do the same. */
export function forwardingOf(
  first: RunnerTarget,
  workspace: Projects,
  head: Snapshot,
): Forwarding | undefined {
  const through: StartedTask[] = [];
  const envFiles: string[] = [];
  let last = first;
  let hasPrerequisites = false;
  for (;;) {
    const [command, other] = commandsOf(last.project, last.target, head);
    const next = command && !other && startedBy(command, workspace);
    if (!next) break;
    const isLoop = through.some(
      ({ project, target }) => project === next.id.project && target === next.id.target,
    );
    if (isLoop) return undefined;
    envFiles.push(...envFilesFor(last, command));
    through.push({ ...next.id, configuration: next.target.defaultConfiguration });
    hasPrerequisites ||= Boolean(last.target.dependsOn?.length);
    last = next;
  }
  if (through.length === 0) return undefined;

  const own = new Set(envFilesFor(last, {}));
  const addsVariables = envFiles.some((file) => !own.has(file) && existsSync(resolve(head.root, file)));
  const asNamed = workspace.projects.find(({ name }) => name === last.id.project)?.targets[last.id.target];
  const isAlike = asNamed?.defaultConfiguration === last.target.defaultConfiguration;
  return { last, through, envFiles, isTransparent: isAlike && !addsVariables && !hasPrerequisites };
}

/** What the runner said of the last target, as it holds for the first. */
export function asForwarded(described: TestTarget, { id }: RunnerTarget, forwarding: Forwarding): TestTarget {
  const { through, envFiles } = forwarding;
  if (described.kind === 'opaque') {
    const reason = `It starts ${described.project}:${described.target}. ${described.reason}`;
    return { ...described, ...id, reason, configFiles: [...described.configFiles, ...envFiles] };
  }
  const { runner, language, enforcesCoverage, hasCoverageThresholds = false, writesReports } = described;
  return {
    ...id,
    ...{ kind: 'narrowable', runner, language, enforcesCoverage, hasCoverageThresholds, writesReports },
    missingWiring: described.missingWiring,
    assumedVariables: described.assumedVariables,
    through,
    recordedAs: forwarding.isTransparent ? described : undefined,
    suites: described.suites.map((suite) => ({ ...suite, configFiles: [...suite.configFiles, ...envFiles] })),
  };
}

function startedBy(
  { program, args, env, envLoads, plain }: Command,
  workspace: Projects,
): RunnerTarget | undefined {
  // The runner's config is loaded with the variables of the last target alone.
  const setsVariables = Object.keys(env).length > 0 || envLoads !== undefined;
  if (program !== 'nx' || !plain || setsVariables) return undefined;
  const words = args.filter((arg) => !NX_FLAG.test(arg));
  const flagAt = words.findIndex((word) => CONFIGURATION_FLAG.test(word));
  const attached = CONFIGURATION_FLAG.exec(words[flagAt] ?? '')?.[1];
  const flagged = flagAt < 0 ? undefined : (words.splice(flagAt, attached ? 1 : 2)[1] ?? attached);
  const [verb = '', subject = '', ...more] = words;
  if (more.length > 0) return undefined;

  // The configuration of the outer command does not reach the inner one.
  const projects = workspace.unconfiguredProjects ?? workspace.projects;
  const task = verb === 'run' ? subject : `${subject}:${verb}`;
  const project = projects.find(({ name }) => task.startsWith(`${name}:`));
  const rest = project ? task.slice(project.name.length + 1) : '';
  // A target's name may have colons of its own.
  const name = project?.targets[rest] ? rest : rest.replace(/:[^:]*$/, '');
  const target = project?.targets[name];
  const configuration = rest.slice(name.length + 1) || flagged;
  if (!project || !target || (configuration && !target.configurations[configuration])) return undefined;
  return {
    id: { project: project.name, target: name },
    project,
    target: { ...target, defaultConfiguration: configuration ?? target.defaultConfiguration },
  };
}
