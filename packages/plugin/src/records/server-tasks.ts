// A server that an end-to-end target depends on is a task of its own, which no runner starts. So the hook lets the
// recorder into it, through the variables that Nx passes on to every task.
import { mkdirSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { PreTasksExecutionContext, ProjectGraph, TargetConfiguration } from '@nx/devkit';
import { attempt, cacheFolder } from '@nx-impact/core/model';
import { serverVariables, withoutPreload } from '@nx-impact/runners/servers';
import { requireInstalled } from '../tasks/installed-nx';
import { setsNodeOptions } from '../tasks/node-options';
import { readComputedGraph } from '../tasks/runs-tests';

const RECORDING_RUNNER = /playwright|jest|vitest|@nx\/vite:test/;
const ABANDONED_AFTER_MILLISECONDS = 24 * 60 * 60 * 1000;

/** Nothing if the command starts no such server, or if setting the variables could lose a value of the user's. */
export function variablesForServers(
  { id, workspaceRoot, argv = [] }: PreTasksExecutionContext,
  env: NodeJS.ProcessEnv,
  onDaemon: boolean,
): Record<string, string> {
  const root = realpathSync.native(workspaceRoot);
  const graph = readComputedGraph(root);
  const { tasks, clients } = serverTasks(graph, argv.slice(2));
  if (tasks.length === 0 || (onDaemon && !daemonKnowsNodeOptions(root, env))) return {};
  if (setsNodeOptions(root, graph)) return {};

  const folder = serversFolder(root, id);
  mkdirSync(folder, { recursive: true });
  return serverVariables({ root, folder, tasks, clients }, env);
}

/** Removes what the servers of a command left, and what those of interrupted commands did. */
export function removeServerSlices(root: string, id: string): void {
  const parent = serversFolder(root, '');
  for (const name of attempt(() => readdirSync(parent)) ?? []) {
    const folder = join(parent, name);
    const isAbandoned = () => Date.now() - statSync(folder).mtimeMs > ABANDONED_AFTER_MILLISECONDS;
    attempt(() => (name === id || isAbandoned()) && rmSync(folder, { recursive: true, force: true }));
  }
}

function serversFolder(root: string, id: string): string {
  return join(cacheFolder(root), 'servers', id);
}

/** Targets are matched by name alone. One too many is only recorded in vain, and only if Nx starts it. */
function serverTasks({ nodes }: ProjectGraph, args: readonly string[]) {
  const all = Object.values(nodes).flatMap(({ name: project, data }) =>
    Object.entries(data.targets ?? {}).map(([name, target]) => ({ project, name, target })),
  );
  const byName = new Map<string, TargetConfiguration[]>();
  for (const { name, target } of all) byName.set(name, [...(byName.get(name) ?? []), target]);
  const before = (names: Iterable<string>): Set<string> => {
    const reached = new Set(names);
    for (const name of reached)
      for (const next of (byName.get(name) ?? []).flatMap(namesBefore)) reached.add(next);
    return reached;
  };
  const records = ({ executor, options, metadata }: TargetConfiguration) =>
    RECORDING_RUNNER.test(JSON.stringify([executor, options, metadata?.['scriptContent']]));

  const started = before([...byName.keys()].filter((name) => args.some((arg) => arg.includes(name))));
  const continuous = new Set(all.filter(({ target }) => target.continuous).map(({ name }) => name));
  // Such a dependency is what marks a target as end-to-end, which its records have to be judged as.
  const needsServer = (target: TargetConfiguration) =>
    namesBefore(target).some((name) => continuous.has(name));
  const tests = all.filter(({ name, target }) => started.has(name) && records(target) && needsServer(target));
  const needed = before(tests.flatMap(({ target }) => namesBefore(target)));
  const servers = all.filter(({ name, target }) => target.continuous && needed.has(name));
  const idOf = ({ project, name }: (typeof all)[number]) => `${project}:${name}`;
  return { tasks: servers.map(idOf), clients: tests.map(idOf) };
}

/** An entry such as `api:serve` may be a project and a target, or one name. */
function namesBefore({ dependsOn = [] }: TargetConfiguration): string[] {
  const entries = dependsOn.map((entry) =>
    typeof entry === 'string' ? entry.replace(/^\^/, '') : entry.target,
  );
  return entries.flatMap((entry) => [entry, entry.slice(entry.indexOf(':') + 1)]);
}

/** From Nx 22.7 the daemon learns each variable of the shell, and from 23 it forgets those that the shell has dropped. */
function daemonKnowsNodeOptions(root: string, env: NodeJS.ProcessEnv): boolean {
  const { version } = requireInstalled(root)('nx/package.json');
  const [major = 0, minor = 0] = String(version).split('.').map(Number);
  return major >= 23 || (minor >= 7 && withoutPreload(env) === '');
}
