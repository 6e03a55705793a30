import {
  type AssumedVariables,
  type ModuleSettings,
  type Project,
  projectFinder,
  type Snapshot,
  type TestTarget,
} from '@nx-impact/core/model';
import { type Command, commandsOf } from '../command/commands';
import { effectiveOptions } from '../command/options';
import { startsWatching, type WatchSyntax } from '../command/watch';
import type { Runner, RunnerTarget } from '../runner';
import { cachedAnswers, forgetFailures } from './cache';
import { type Environments, openChoices } from './environments';
import { indexFiles } from './match';
import type { ProbeRequest } from './protocol';
import { toTestTarget } from './test-target';

/** A JavaScript runner whose settings come from the bundle `<name>-probe`. Its name is that of its command. */
export interface ProbedRunner {
  readonly name: string;
  /** The subcommand that runs tests, if the command has others. */
  readonly verb?: string;
  readonly executors: readonly string[];
  readonly withoutCoverage: readonly string[];
  readonly watch: WatchSyntax;
  readonly moduleCalls: ModuleSettings['moduleCalls'];
  readonly environments: Environments;
}

/** Commands that only prepare for the tests, so nothing is lost when a target with no selected test is not started. */
const PREPARATION =
  /^(echo|rm|rimraf|del-cli|mkdir|mkdirp|svelte-kit sync|vue-demi-switch|playwright install(-deps)?)( |$)/;

export function probedRunner(runner: ProbedRunner): Runner {
  const { name, executors, watch, withoutCoverage } = runner;
  return {
    name,
    withoutCoverage,
    followsSubject: true,
    recognises: (target, commands) =>
      executors.includes(target.executor ?? '') || commands.some((command) => isStart(runner, command)),
    watches: (target, commands) => startsWatching(name, watch, target, commands),
    forgetFailures: (head) => forgetFailures(name, head),
    async describe(targets, workspace, head) {
      const projects = new Map(workspace.projects.map((project) => [project.name, project]));
      const planned = targets.map((target) => toRequests(runner, target, projects, head));
      const requests = planned.filter((own) => typeof own !== 'string').flat();
      const index = indexFiles(head);
      const projectOf = projectFinder(workspace.projects);
      const answers = (await cachedAnswers(name, requests, head, index)).values();
      const choices = openChoices(head, name, runner.environments);
      const described = planned.map((own, at): TestTarget =>
        typeof own === 'string'
          ? { ...targets[at]!.id, kind: 'opaque', reason: own, fixable: true, configFiles: [] }
          : own
              .map((request) =>
                toTestTarget(runner, request, answers.next().value!, { head, index, choices, projectOf }),
              )
              .reduce(merge),
      );
      choices.save();
      return described;
    },
  };
}

function isStart({ name, verb }: ProbedRunner, { program, args }: Command): boolean {
  return program === name && (verb === undefined || args[0] === verb);
}

/** One for each different way in which the target starts the runner, or the reason why there can be none. */
function toRequests(
  probed: ProbedRunner,
  { id, project, target }: RunnerTarget,
  projects: ReadonlyMap<string, Project>,
  head: Snapshot,
): ProbeRequest[] | string {
  const runner = probed.name;
  const commands = commandsOf(project, target, head);
  if (!commands.every(({ plain }) => plain)) {
    return `Its command has a variable, glob, pipe or redirection: move those settings into the ${runner} config.`;
  }
  const other = commands.find(
    (command) => !isStart(probed, command) && !PREPARATION.test([command.program, ...command.args].join(' ')),
  );
  if (other)
    return `It also runs ${other.program}, which could fail by itself: give ${runner} a target of its own.`;

  const options = effectiveOptions(target);
  const reached = new Set([project]);
  for (const { dependencies } of reached)
    for (const name of dependencies) reached.add(projects.get(name) ?? project);
  const shared = {
    ...id,
    configuration: target.defaultConfiguration,
    projectRoot: project.root,
    sourceRoots: Array.from(reached, ({ root }) => root).sort(),
    envFile: typeof options['envFile'] === 'string' ? options['envFile'] : undefined,
  };
  if (commands.length === 0) return [{ ...shared, cwd: '.', env: {}, start: { options } }];
  const starts = commands.filter((command) => isStart(probed, command));
  const distinct = new Map(starts.map((command) => [JSON.stringify(command), command]));
  return Array.from(distinct.values(), ({ cwd, env, envLoads, args }) => ({
    ...shared,
    cwd,
    env,
    envLoads,
    start: { args },
  }));
}

/** A target that starts its runner several times has the suites of them all. */
function merge(first: TestTarget, second: TestTarget): TestTarget {
  if (first.kind === 'opaque') return first;
  if (second.kind === 'opaque') return second;
  // Once files are skipped, a start that finds none passes, though it would fail in a full run.
  if ([first, second].some(({ suites }) => suites.every(({ tests }) => tests.length === 0))) {
    const { project, target } = first;
    const configFiles = [...first.suites, ...second.suites].flatMap((suite) => suite.configFiles);
    const reason = 'One of its commands finds no test file: take that command out.';
    return { project, target, kind: 'opaque', reason, fixable: true, configFiles };
  }
  return {
    ...first,
    enforcesCoverage: first.enforcesCoverage || second.enforcesCoverage,
    hasCoverageThresholds: Boolean(first.hasCoverageThresholds || second.hasCoverageThresholds),
    missingWiring: first.missingWiring ?? second.missingWiring,
    missingRecording: first.missingRecording ?? second.missingRecording,
    records: Boolean(first.records && second.records),
    carriesCoverage: Boolean(first.carriesCoverage && second.carriesCoverage),
    writesReports: Boolean(first.writesReports || second.writesReports),
    assumedVariables: mergeAssumed(first.assumedVariables, second.assumedVariables),
    suites: [...first.suites, ...second.suites],
  };
}

function mergeAssumed(first: AssumedVariables = {}, second: AssumedVariables = {}): AssumedVariables {
  const names = Object.keys({ ...first, ...second });
  return Object.fromEntries(names.map((name) => [name, [...(first[name] ?? []), ...(second[name] ?? [])]]));
}
