// The main process's side of a recording. Nothing here may fail the task.
import { mkdirSync, rmSync } from 'node:fs';
import { debuglog } from 'node:util';
import { attempt, TRACE_VERSION } from '@nx-impact/core/model';
import { NODE_PLATFORM } from '@nx-impact/core/trace';
import { MODE_VARIABLE } from '../../narrowing/plan';
import { joinServers } from '../../servers/join';
import { unobserved } from '../process/log';
import { RECORD_VARIABLE, removeAbandoned, sessionOf, type Session } from '../session';
import { clearEarlierTraces, writeTrace } from '../traces';
import { assembler, type FileEnd, type TaskName } from './assemble';
import { listStartingTree } from './tree';
import { takeVariables } from './variables';
import { asFollowed } from '../process/followed';

export interface RecordingTask {
  readonly session: Session;
  /**
   * Writes the trace, and ends the session. `served` are addresses, such as `port 4200`, that leave no gap.
   * A runner that gives them has dealt out what its servers did.
   */
  finish(
    ends: readonly FileEnd[],
    options?: { readonly served?: readonly string[]; readonly platform?: string },
  ): void;
}

const debug = debuglog('nx-impact');

/** Undefined unless this process runs a task of Nx, and may record it. In a batch it runs several. */
export async function beginTask(
  given: TaskName | readonly TaskName[] | undefined = nameOfTask(),
): Promise<RecordingTask | undefined> {
  const names = [given ?? []].flat();
  const session = names.length > 0 && mayRecord() ? sessionOf(process.pid) : undefined;
  if (!session) return undefined;
  const discard = () => void attempt(() => rmSync(session.folder, { recursive: true, force: true }));
  try {
    const variablesOf = unobserved(takeVariables);
    discard();
    removeAbandoned(session);
    mkdirSync(session.folder, { recursive: true });
    for (const name of names) clearEarlierTraces(session.root, name);
    const tree = await listStartingTree(session);

    const finish: RecordingTask['finish'] = (ends, { served, platform = NODE_PLATFORM } = {}) =>
      unobserved(() => {
        try {
          const assemble = assembler(session, tree, served ?? joinServers(session));
          for (const name of names) {
            const seen = assemble(ends.filter(({ task = name }) => task === name));
            const start = {
              platform,
              tree: tree.traced,
              variables: variablesOf([seen.common, ...seen.files]),
            };
            if (seen.files.length > 0)
              writeTrace(session.root, { version: TRACE_VERSION, ...name, ...start, ...seen });
          }
        } catch (error) {
          debug('the trace could not be written: %o', error);
        }
        discard();
      });
    return { session, finish };
  } catch (error) {
    debug('recording could not begin: %o', error);
    discard();
    return undefined;
  }
}

export function nameOfTask(): TaskName | undefined {
  const { NX_TASK_TARGET_PROJECT: project, NX_TASK_TARGET_TARGET: target } = process.env;
  const configuration = process.env['NX_TASK_TARGET_CONFIGURATION'] || undefined;
  return project && target ? { project, target, configuration } : undefined;
}

function mayRecord(): boolean {
  const isOff = [MODE_VARIABLE, RECORD_VARIABLE].some((name) => process.env[name] === 'off');
  const isStartedByTest = asFollowed() !== undefined;
  // With that variable Node takes V8's counts as it ends, and would miss those that the recorder took.
  return !isOff && !isStartedByTest && !process.env['NODE_V8_COVERAGE'];
}
