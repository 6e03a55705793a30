// A task's traces are among its outputs, so that Nx caches them, and brings them back from its agents.
import type { NxJsonConfiguration, ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import { traceFolder, TRACES_FOLDER } from '@nx-impact/runners/record';
import { isCached } from './wiring';

const PREFIX = `{workspaceRoot}/${TRACES_FOLDER}/`;

/** For a list that several targets share. It names files, since Nx empties a folder before it restores one. */
export const ANY_TRACE_OUTPUT = `${PREFIX}{projectName}/*/*.json.gz`;

/** For a list that the user has left empty. Standing first, either of the other forms would mark it as a copy. */
export const LONE_TRACE_OUTPUT = `${PREFIX}{projectName}/**/*.json.gz`;

export function traceOutput(target: string): string {
  return `{workspaceRoot}/${traceFolder('{projectName}', target)}`;
}

export function isTraceOutput(output: unknown): boolean {
  return typeof output === 'string' && output.startsWith(PREFIX);
}

/** Whether a replay of the target restores its traces, or Nx does not cache it at all. */
export function cachesTraces(
  nxJson: NxJsonConfiguration,
  project: ProjectConfiguration,
  target: string,
): boolean {
  const outputs = project.targets?.[target]?.outputs ?? [];
  const isListed = [traceOutput(target), ANY_TRACE_OUTPUT, LONE_TRACE_OUTPUT].some((output) =>
    outputs.includes(output),
  );
  return isListed || !isCached(nxJson, project, target);
}

export function ownOutputs(target: TargetConfiguration | undefined): string[] {
  return (target?.outputs ?? []).filter((output) => !isTraceOutput(output));
}

/** Plugins write a project's folder out. With the placeholder for it, one list serves many projects. */
export function portableOutput(output: string, { root }: ProjectConfiguration): string {
  if (!output.startsWith('{workspaceRoot}/') || root === '.') return output;
  return `${output}/`.replace(`/${root}/`, '/{projectRoot}/').slice(0, -1);
}
