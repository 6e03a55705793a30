import type { Snapshot, TestTarget } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { isSetByEnvFile } from '../command/env-files';
import { launchedEnv } from '../command/launched-env';
import { envFilesFor, soleCommand } from '../command/sole';
import { digestOfVariable } from '../narrowing/environment';
import type { Runner, RunnerTarget } from '../runner';
import { argumentsOf, asCommands, PYTHON_EXECUTOR } from './arguments';
import { ownPythonPath, pythonPathWithPlugin } from './plugin-path';

/** pytest takes further arguments from this variable, which the daemon may hold another value of than the task. */
const MORE_ARGUMENTS = 'PYTEST_ADDOPTS';
const MISSING_LAUNCHER =
  'It runs whole in "nx affected" under the daemon, or if it sets PYTHONPATH: put "nx-impact exec --" before its command, as init does.';

export const pytestRunner: Runner = {
  name: 'pytest',
  recognises: (target, commands) =>
    commands.some(argumentsOf) ||
    (target.executor === PYTHON_EXECUTOR && /\bpytest\b/.test(JSON.stringify(target.options))),
  async describe(targets, _workspace, head) {
    const { describeSuite } = await import('./describe');
    return targets.map((target) => describe(target, head, describeSuite));
  },

  /** For a target without the launcher. Where that sets its own path, pytest finds no plugin and runs everything. */
  planVariables(env, workspace): Record<string, string> {
    if (ownPythonPath(env).length === 0 && isSetByEnvFile('PYTHONPATH', workspace)) return {};
    return { PYTHONPATH: pythonPathWithPlugin(env) };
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
    const env = launchedEnv(command, {}, head.root);
    const described = describeSuite({ ...command, args, env }, head);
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
      assumedVariables: { [MORE_ARGUMENTS]: [digestOfVariable(MORE_ARGUMENTS, { ...process.env, ...env })] },
      missingLauncher: command.hasOwnLauncher ? undefined : MISSING_LAUNCHER,
      suites,
    };
  } catch (error) {
    return opaque(`Its settings cannot be read: ${String(error).split('\n')[0]}`);
  }
}
