import type { Snapshot } from '@nx-impact/core/model/snapshot';
import type { ModuleSettings } from '@nx-impact/core/model/test-target';
import { projectFinder, type Project, type Target } from '@nx-impact/core/model/workspace';
import { commandsOf, type Command } from '../command/commands';
import { effectiveOptions } from '../command/options';
import type { Runner, RunnerTarget } from '../runner';
import { cachedAnswers } from './cache';
import { indexFiles } from './match';
import type { ProbeRequest } from './protocol';
import { toTestTarget } from './test-target';

/** A JavaScript runner whose settings come from the bundle `<name>-probe`. Its name is that of its command. */
export interface ProbedRunner {
  readonly name: string;
  readonly executors: readonly string[];
  readonly withoutCoverage: readonly string[];
  /** The argument or option that makes it keep running. */
  readonly watchWord: RegExp;
  readonly moduleCalls: ModuleSettings['moduleCalls'];
}

export function probedRunner(runner: ProbedRunner): Runner {
  const { name, executors, watchWord, withoutCoverage } = runner;
  return {
    name,
    withoutCoverage,
    recognises: (target, commands) =>
      executors.includes(target.executor ?? '') || commands.some(({ program }) => program === name),
    watches: (target, commands) => wordsOf(target, commands).some((word) => watchWord.test(word)),
    async describe(targets, workspace, head) {
      const projects = new Map(workspace.projects.map((project) => [project.name, project]));
      const planned = targets.map((target) => toRequest(name, target, projects, head));
      const requests = planned.filter((request) => typeof request !== 'string');
      const index = indexFiles(head);
      const projectOf = projectFinder(workspace.projects);
      const answers = (await cachedAnswers(name, requests, head, index)).values();
      return planned.map((request, at) =>
        typeof request === 'string'
          ? { ...targets[at]!.id, kind: 'opaque', reason: request, fixable: true, configFiles: [] }
          : toTestTarget(runner, request, answers.next().value!, { head, index, projectOf }),
      );
    },
  };
}

function wordsOf(target: Target, commands: readonly Command[]): readonly string[] {
  if (commands.length > 0) return commands.flatMap(({ args }) => args);
  return Object.entries(effectiveOptions(target)).map(([option, value]) => `--${option}=${value}`);
}

/** The request, or the reason why there can be none. */
function toRequest(
  runner: string,
  { id, project, target }: RunnerTarget,
  projects: ReadonlyMap<string, Project>,
  head: Snapshot,
): ProbeRequest | string {
  const commands = commandsOf(project, target, head);
  const [command] = commands;
  if (command && !commands.every(({ plain }) => plain)) {
    return `Its command has a variable, glob, pipe or redirection: move those settings into the ${runner} config.`;
  }
  if (commands.length > 1) return `It runs several commands: give ${runner} a target of its own.`;
  const options = effectiveOptions(target);
  const reached = new Set([project]);
  for (const { dependencies } of reached)
    for (const name of dependencies) reached.add(projects.get(name) ?? project);
  return {
    ...id,
    configuration: target.defaultConfiguration,
    projectRoot: project.root,
    sourceRoots: Array.from(reached, ({ root }) => root).sort(),
    cwd: command?.cwd ?? '.',
    env: command?.env ?? {},
    envFile: typeof options['envFile'] === 'string' ? options['envFile'] : undefined,
    start: command ? { args: command.args } : { options },
  };
}
