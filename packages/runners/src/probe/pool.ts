import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { Child } from '@nx-impact/core/child';
import { bundlePath } from '@nx-impact/core/model';
import { anchorPreloads } from './anchor-preloads';
import { withoutErrorText } from './config-errors';
import {
  NO_READS,
  type Outcome,
  type ProbeAnswer,
  type ProbeQuestion,
  type ProbeReply,
  type ProbeRequest,
  type ScratchFile,
} from './protocol';
import { taskEnv } from './task-env';

type Probe = Child<ProbeQuestion, ProbeReply, ScratchFile>;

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
    let child: Probe | undefined;
    let nodeOptions: string | undefined;
    const stop = () => {
      child?.stop();
      child = undefined;
    };
    for (const [at, request] of queue) {
      const env = taskEnv(request, root);
      const NODE_OPTIONS = anchorPreloads(env['NODE_OPTIONS'], resolve(root, request.cwd));
      if (NODE_OPTIONS !== nodeOptions) stop();
      nodeOptions = NODE_OPTIONS;
      while (!answers[at] && timeouts < MAX_TIMEOUTS) {
        const fresh = !child;
        child ??= new Child(bundlePath(`${runner}-probe`), { cwd: root, env: { ...env, NODE_OPTIONS } });
        const { answer, tainted } = await ask(child, { request, env });
        const { kind } = answer.outcome;
        if (kind === 'timeout') timeouts++;
        // What an earlier config left behind may be the cause, so this one gets a process of its own.
        const doubtful = tainted || kind === 'failed' || kind === 'killed';
        if (fresh || !doubtful) answers[at] = withoutErrorText(request, answer);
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

async function ask(probe: Probe, question: ProbeQuestion): Promise<ProbeReply> {
  const seconds = Number(process.env[TIMEOUT_VARIABLE]) || DEFAULT_TIMEOUT_SECONDS;
  const scratch: string[] = [];
  const reply = await probe.ask(question, { seconds, onNote: ({ path }) => scratch.push(path) });
  for (const path of scratch) rmSync(path, { force: true });
  if (reply.kind === 'answer') return reply.answer;

  const remedy = `fix what it waits for, or raise ${TIMEOUT_VARIABLE}`;
  const answer =
    reply.kind === 'timeout'
      ? failure('timeout', `Its config did not load within ${seconds} seconds: ${remedy}.`)
      : failure(
          reply.kind === 'killed' || reply.kind === 'not-started' ? 'killed' : 'failed',
          'Its config ends the process that loads it: run the target to see why.',
        );
  return { answer, tainted: false };
}

function failure(kind: Exclude<Outcome['kind'], 'settings'>, reason: string): ProbeAnswer {
  return { outcome: { kind, reason }, reads: NO_READS };
}
