import type { Snapshot, TestTarget } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { isSetByEnvFile } from '../command/env-files';
import { launchedEnv } from '../command/launched-env';
import { envFilesFor, soleCommand } from '../command/sole';
import type { Runner, RunnerTarget } from '../runner';
import { isNodeTest, parseArguments } from './arguments';
import { withoutPreload, withPreload } from './node-options';
import { describeSuite } from './suite';

export const nodeTestRunner: Runner = {
  name: 'node --test',
  recognises: (_target, commands) => commands.some(isNodeTest),
  watches: (_target, commands) =>
    commands.some((command) => isNodeTest(command) && command.args.includes('--watch')),
  describe: async (targets, _workspace, head) => targets.map((target) => describe(target, head)),

  /** The preload does nothing in any process but the runner's. Where a target sets its own options, everything runs. */
  planVariables(env, workspace): Record<string, string> {
    const given = env['NODE_OPTIONS'];
    if (withoutPreload(given) === '' && isSetByEnvFile('NODE_OPTIONS', workspace)) return {};
    return { NODE_OPTIONS: withPreload(given) };
  },
};

function describe(runnerTarget: RunnerTarget, head: Snapshot): TestTarget {
  const { id, project, target } = runnerTarget;
  const opaque = (reason: string): TestTarget => ({
    ...id,
    kind: 'opaque',
    reason,
    fixable: true,
    configFiles: [],
  });
  const commands = commandsOf(project, target, head);
  const command = soleCommand(
    commands.map((each) => ({ ...each, plain: each.plain || each.shellGlobs !== undefined })),
    nodeTestRunner.name,
  );
  if (typeof command === 'string') return opaque(command);
  const env = launchedEnv(command, {}, head.root);
  if (env['NODE_OPTIONS'] !== undefined)
    return opaque(
      'It sets NODE_OPTIONS, through which it would be narrowed: give those flags to node itself.',
    );

  const parsed = parseArguments(command.args);
  if (parsed.unknown)
    return opaque(`It passes ${parsed.unknown} to node --test. Remove that flag to narrow it.`);
  if (parsed.valuesOf(/test-isolation$/).includes('none'))
    return opaque('Its test files are not isolated from each other: remove --test-isolation=none.');
  const suite = describeSuite({ ...command, env }, parsed, head);
  if (suite.tests.length === 0)
    return opaque('It finds no test file that git tracks, as when it runs compiled ones.');
  return {
    ...id,
    kind: 'narrowable',
    runner: nodeTestRunner.name,
    language: 'javascript',
    // A report of partial coverage would look whole.
    enforcesCoverage: parsed.valuesOf(/test-coverage/).length > 0 || env['NODE_V8_COVERAGE'] !== undefined,
    writesReports: parsed.valuesOf(/reporter-destination$/).some((place) => !/^std(out|err)$/.test(place)),
    suites: [{ ...suite, configFiles: [...suite.configFiles, ...envFilesFor(runnerTarget, command)] }],
  };
}
