import { fork, type ChildProcess } from 'node:child_process';
import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { bundlePath } from '@nx-impact/core/model/installation';
import { NO_READS, type Outcome, type ProbeAnswer, type ProbeMessage, type ProbeRequest } from './protocol';
import { taskEnv } from './task-env';

const TIMEOUT_VARIABLE = 'NX_IMPACT_CONFIG_TIMEOUT';
const DEFAULT_TIMEOUT_SECONDS = 60;
/** Loading the runner costs as much as a few configs. */
const CONFIGS_PER_CHILD = 4;
const MAX_CHILDREN = 8;
/** A shared preset that hangs must not cost the timeout once for each project. */
const MAX_TIMEOUTS = 2;

/** Asks the runner about each request, in as many child processes as pay off. */
export async function probeAll(
  runner: string,
  requests: readonly ProbeRequest[],
  root: string,
): Promise<ProbeAnswer[]> {
  const answers: ProbeAnswer[] = [];
  const queue = requests.entries();
  let timeouts = 0;

  async function work() {
    let child: ChildProcess | undefined;
    let nodeOptions: string | undefined;
    const stop = () => {
      child?.kill('SIGKILL');
      child = undefined;
    };
    for (const [at, request] of queue) {
      const env = taskEnv(request, root);
      if (env['NODE_OPTIONS'] !== nodeOptions) stop();
      nodeOptions = env['NODE_OPTIONS'];
      while (!answers[at] && timeouts < MAX_TIMEOUTS) {
        const fresh = !child;
        child ??= fork(bundlePath(`${runner}-probe`), {
          cwd: root,
          env,
          execArgv: [],
          stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
        });
        const { answer, tainted } = await ask(child, request, env);
        const { kind } = answer.outcome;
        if (kind === 'timeout') timeouts++;
        // What an earlier config left behind may be the cause, so this one gets a process of its own.
        const doubtful = tainted || kind === 'failed' || kind === 'killed';
        if (fresh || !doubtful) answers[at] = answer;
        if (doubtful || kind === 'timeout') stop();
      }
      answers[at] ??= failure(
        'timeout',
        `Its config was not loaded, because ${MAX_TIMEOUTS} others hung: fix those first.`,
      );
    }
    stop();
  }

  const children = Math.min(
    availableParallelism(),
    MAX_CHILDREN,
    Math.ceil(requests.length / CONFIGS_PER_CHILD),
  );
  await Promise.all(Array.from({ length: children }, work));
  return answers;
}

function ask(child: ChildProcess, request: ProbeRequest, env: NodeJS.ProcessEnv) {
  const seconds = Number(process.env[TIMEOUT_VARIABLE]) || DEFAULT_TIMEOUT_SECONDS;
  const scratch: string[] = [];
  return new Promise<{ answer: ProbeAnswer; tainted: boolean }>((resolve) => {
    const finish = (answer: ProbeAnswer, tainted = false) => {
      clearTimeout(timer);
      child.off('message', onMessage).off('close', onStop);
      for (const path of scratch) rmSync(path, { force: true });
      resolve({ answer, tainted });
    };
    const onMessage = (message: ProbeMessage | null) => {
      if (message?.probe === 'scratch') scratch.push(message.path);
      else if (message?.probe === 'answer') finish(message.answer, message.tainted);
    };
    const onStop = (code: unknown) => {
      const kind = typeof code === 'number' ? 'failed' : 'killed';
      finish(failure(kind, 'Its config ends the process that loads it: run the target to see why.'));
    };
    const timer = setTimeout(() => {
      const remedy = `fix what it waits for, or raise ${TIMEOUT_VARIABLE}`;
      finish(failure('timeout', `Its config did not load within ${seconds} seconds: ${remedy}.`));
    }, seconds * 1000);
    child.on('message', onMessage).on('close', onStop).removeAllListeners('error').on('error', onStop);
    child.send({ request, env });
  });
}

function failure(kind: Exclude<Outcome['kind'], 'settings'>, reason: string): ProbeAnswer {
  return { outcome: { kind, reason }, reads: NO_READS };
}
