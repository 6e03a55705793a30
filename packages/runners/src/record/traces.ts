// Traces are outputs of their tasks, so Nx caches them, and brings them back from its agents.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { writeCacheFile } from '@nx-impact/core/cache';
import { attempt, digestOf, TRACE_VERSION, type TargetId, type TaskTrace } from '@nx-impact/core/model';

const CACHE = '.nx/impact';
/** From the workspace root. */
export const TRACES_FOLDER = `${CACHE}/traces`;
const SUFFIX = '.json.gz';

/** From the workspace root. Nx fills in the project's name as it is, while a target's may hold what a glob cannot. */
export function traceFolder(project: string, target: string): string {
  const escaped = target.replace(/[^\w-]/g, (letter) => `~${letter.charCodeAt(0).toString(16)}~`);
  return `${TRACES_FOLDER}/${project}/${escaped}`;
}

export function readTraces(root: string): TaskTrace[] {
  const folder = join(root, TRACES_FOLDER);
  const names = attempt(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return names
    .filter((name) => name.endsWith(SUFFIX))
    .sort()
    .flatMap((name) => readTrace(join(folder, name)) ?? []);
}

/** A damaged file, or one of another version, is no trace. */
export function readTrace(path: string): TaskTrace | undefined {
  const trace = attempt((): TaskTrace => JSON.parse(gunzipSync(readFileSync(path)).toString()));
  return trace?.version === TRACE_VERSION && Array.isArray(trace.files) ? trace : undefined;
}

export function removeTraces(root: string): void {
  attempt(() => rmSync(join(root, TRACES_FOLDER), { recursive: true, force: true }));
}

export function writeTrace(root: string, trace: TaskTrace): void {
  const folder = posix.relative(CACHE, traceFolder(trace.project, trace.target));
  writeCacheFile(root, `${folder}/${markOfRun()}-${randomUUID()}${SUFFIX}`, gzipSync(JSON.stringify(trace)));
}

/** A task may start its runner several times, and those starts keep each other's traces. */
export function clearEarlierTraces(root: string, { project, target }: TargetId): void {
  const folder = join(root, traceFolder(project, target));
  const earlier = attempt(() => readdirSync(folder))?.filter((name) => !name.startsWith(markOfRun()));
  for (const name of earlier ?? []) attempt(() => rmSync(join(folder, name)));
}

function markOfRun(): string {
  return digestOf(process.env['NX_TASK_HASH'] ?? '').slice(0, 8);
}
