import { delimiter, dirname, join, posix } from 'node:path';
import { bundlePath, type Snapshot, type Target, type TestTarget } from '@nx-impact/core/model';
import { type Command, commandsOf } from '../command/commands';
import { isSetByEnvFile } from '../command/env-files';
import { launchedEnv } from '../command/launched-env';
import { envFilesFor, soleCommand } from '../command/sole';
import type { Runner, RunnerTarget } from '../runner';

/** It activates the project's environment, and then does as `nx:run-commands` does. */
const PYTHON_EXECUTOR = '@nxlv/python:run-commands';

/** The arguments that reach pytest, if the command starts it. */
function pytestArguments([program = '', ...args]: readonly string[]): readonly string[] | undefined {
  const name = posix.basename(program.replaceAll('\\', '/'), '.exe');
  if (/^py\.?test$/.test(name)) return args;
  if (/^(py|python[\d.]*)$/.test(name))
    return args[0] === '-m' && args[1] === 'pytest' ? args.slice(2) : undefined;
  if (!/^(uv|poetry|pdm|pipenv|hatch)$/.test(name) || args[0] !== 'run') return undefined;
  const start = args.findIndex(
    (arg, index) => index > 0 && !/^--(frozen|locked|no-sync|offline|all-\w+|(group|extra)=.*)?$/.test(arg),
  );
  return pytestArguments(args.slice(start));
}
const argumentsOf = ({ program, args }: Command) => pytestArguments([program, ...args]);

const asCommands = (target: Target): Target =>
  target.executor === PYTHON_EXECUTOR ? { ...target, executor: 'nx:run-commands' } : target;

export const pytestRunner: Runner = {
  name: 'pytest',
  recognises: (target, commands) =>
    commands.some(argumentsOf) ||
    (target.executor === PYTHON_EXECUTOR && /\bpytest\b/.test(JSON.stringify(target.options))),
  async describe(targets, _workspace, head) {
    const { describeSuite } = await import('./describe');
    return targets.map((target) => describe(target, head, describeSuite));
  },

  /** pytest finds the plugin by its entry point. Where a target sets its own path, it finds none and runs everything. */
  planVariables(env, workspace): Record<string, string> {
    const folder = join(dirname(bundlePath('pytest')), 'python');
    const known = env['PYTHONPATH']?.split(delimiter).filter(Boolean) ?? [];
    // A command that a task starts inherits what its own command added.
    const own = known.filter((path) => path !== folder);
    if (own.length === 0 && isSetByEnvFile('PYTHONPATH', workspace)) return {};
    return { PYTHONPATH: [...own, folder].join(delimiter) };
  },
};

function describe(
  runnerTarget: RunnerTarget,
  head: Snapshot,
  describeSuite: typeof import('./describe').describeSuite,
): TestTarget {
  const { id, project, target } = runnerTarget;
  const opaque = (reason: string): TestTarget => ({ ...id, kind: 'opaque', reason, configFiles: [] });
  const command = soleCommand(commandsOf(project, asCommands(target), head), 'pytest');
  if (typeof command === 'string') return opaque(command);
  const args = argumentsOf(command);
  if (!args) return opaque(`It starts ${command.program} in a way that is not understood.`);
  try {
    const described = describeSuite({ ...command, args, env: launchedEnv(command, {}, head.root) }, head);
    if (typeof described === 'string') return opaque(described);
    const { suite, enforcesCoverage, writesReports } = described;
    const suites = [{ ...suite, configFiles: [...suite.configFiles, ...envFilesFor(runnerTarget, command)] }];
    return {
      ...id,
      kind: 'narrowable',
      runner: pytestRunner.name,
      language: 'python',
      records: true,
      enforcesCoverage,
      writesReports,
      suites,
    };
  } catch (error) {
    return opaque(`Its settings cannot be read: ${String(error).split('\n')[0]}`);
  }
}
