// V8's counters belong to the thread, and taking them resets them. So whoever else takes them is overheard, not raced.
import { Session, type Profiler } from 'node:inspector';
import { Session as PromisingSession } from 'node:inspector/promises';
import { once as onlyOnce } from '@nx-impact/core/model';
import { perThread } from './process/per-thread';
import { wrap } from './process/wrap';

export type ScriptCoverage = Profiler.ScriptCoverage;

/** Without `callCount`, a function is reported once for each process. Without `detailed`, nothing is optimised. */
const PRECISE = { callCount: true, detailed: true };

/**
 * For a caller who takes the counts only once, or sees to it that each stretch of time has scripts of its own. Counting
 * blocks can make a library such as TypeScript several times slower, and so make a test time out. This does not.
 */
const ONCE = { callCount: false, detailed: false };

const INSTALLED = /[\\/]node_modules[\\/]/;

const state = perThread('counts', () => ({
  post: Session.prototype.post as (this: Session, method: string, params: object, done: Done) => void,
  own: undefined as Session | undefined,
  /** The session of the user's coverage, from its start to its stop. */
  other: undefined as Session | undefined,
  /** Whether the recorder counts whenever no other session does. */
  isCounting: false,
  mode: PRECISE,
  /** The sessions that have enabled the profiler. */
  profilers: new WeakSet<Session>(),
  taken: [] as ScriptCoverage[],
  isLost: false,
  packageScripts: new Set<string>(),
}));

type Done = (error: Error | null, answer?: unknown) => void;

/** Has the thread count calls from now on. `borrowed` says that another session has started to count already.
 * With `once`, V8 reports each function in only the first take after it has run.
 */
export function startCounting({ borrowed = false, once = false } = {}): void {
  state.mode = once ? ONCE : PRECISE;
  perThread('overhearing', overhear);
  if (!borrowed && !state.other) startOwn();
  state.isCounting ||= !borrowed;
}

/** What has run since the last take. A script may be listed several times. It throws if counts may be missing. */
export function takeCounts(): ScriptCoverage[] {
  holdCounts();
  const { taken, isLost, other } = state;
  Object.assign(state, { taken: [], isLost: false });
  if (isLost || (other && state.isCounting)) throw new Error("Another inspector session holds V8's counts.");
  return taken;
}

/** Which functions have run since the last take. V8's counters stay as they are, so this disturbs no other session. */
export function peekAtCounts(): ScriptCoverage[] {
  const session = new Session();
  session.connect();
  try {
    const { result } = ask<Profiler.GetBestEffortCoverageReturnType>(
      session,
      'Profiler.getBestEffortCoverage',
    );
    return [...state.taken, ...result.filter(isOfWorkspace)];
  } finally {
    session.disconnect();
  }
}

/** Takes the counts from V8 now, and keeps them for `takeCounts`. */
export function holdCounts(): void {
  if (state.own) keep(ask(state.own, 'Profiler.takePreciseCoverage'));
}

/** Lets V8 free what it has counted. Counts that were not taken are gone. */
export function stopCounting(): void {
  const { own } = state;
  Object.assign(state, { own: undefined, isCounting: false, taken: [], isLost: false });
  if (!own) return;
  ask(own, 'Profiler.stopPreciseCoverage');
  own.disconnect();
}

/** Sends a command to the thread's own inspector, which answers at once. */
export function ask<Answer>(session: Session, method: string, params: object = {}): Answer {
  let reply: Parameters<Done> = [new Error(`The inspector did not answer ${method}.`)];
  state.post.call(session, method, params, (...given) => (reply = given));
  if (reply[0]) throw reply[0];
  return reply[1] as Answer;
}

/** The URLs of the installed packages' scripts that the takes since the last call have left out. */
export function takePackageScripts(): string[] {
  const urls = [...state.packageScripts];
  state.packageScripts.clear();
  return urls;
}

function startOwn(): void {
  if (state.own) return;
  const session = new Session();
  session.connect();
  ask(session, 'Profiler.enable');
  ask(session, 'Profiler.startPreciseCoverage', state.mode);
  state.own = session;
}

/** The other session may change what it was handed. */
function keep({ result }: Profiler.TakePreciseCoverageReturnType): void {
  for (const script of result) {
    if (INSTALLED.test(script.url)) state.packageScripts.add(script.url);
    if (!isOfWorkspace(script)) continue;
    const functions = script.functions.map((entry) => ({
      ...entry,
      ranges: entry.ranges.map((range) => ({ ...range })),
    }));
    state.taken.push({ ...script, functions });
  }
}

function isOfWorkspace({ url }: ScriptCoverage): boolean {
  return url !== '' && !url.startsWith('node:') && !INSTALLED.test(url);
}

function overhear(): void {
  for (const { prototype } of [Session, PromisingSession]) {
    wrap(prototype, 'post', (call, args, session: Session) => {
      const [method, params] = args;
      if (method === 'Profiler.enable') state.profilers.add(session);
      if (method === 'Profiler.startPreciseCoverage') stepAside(session, Boolean(params?.callCount));
      if (method === 'Profiler.getBestEffortCoverage') state.isLost = true;
      if (method === 'Profiler.stopPreciseCoverage' || method === 'Profiler.disable') {
        const resume = onlyOnce(beforeStop(session));
        if (method === 'Profiler.disable') state.profilers.delete(session);
        // The callback is the test's code, and it is called before `post` returns.
        const resumingFirst =
          (done: Done): Done =>
          (...reply) => (resume(), done(...reply));
        try {
          return call(...args.map((arg) => (typeof arg === 'function' ? resumingFirst(arg) : arg)));
        } finally {
          resume();
        }
      }
      if (method !== 'Profiler.takePreciseCoverage') return call(...args);

      if (prototype === PromisingSession.prototype)
        return call(...args).then((answer: Profiler.TakePreciseCoverageReturnType) => (keep(answer), answer));
      const done: Done | undefined = args.find((arg) => typeof arg === 'function');
      return call(method, (error: Error | null, answer: Profiler.TakePreciseCoverageReturnType) => {
        if (!error) keep(answer);
        done?.(error, answer);
      });
    });
  }
  wrap(Session.prototype, 'disconnect', (call, _, session: Session) => {
    const resume = beforeStop(session);
    state.profilers.delete(session);
    call();
    resume();
  });
}

/** The other session then starts from the state that it would have found without the recorder. */
function stepAside(other: Session, countsCalls: boolean): void {
  const { own } = state;
  Object.assign(state, { own: undefined, other, isLost: state.isLost || !countsCalls });
  if (!own) return;
  keep(ask(own, 'Profiler.takePreciseCoverage'));
  ask(own, 'Profiler.stopPreciseCoverage');
  own.disconnect();
}

/** Saves the counts that a session is about to end. The result has V8 count again, once the session has done so. */
function beforeStop(session: Session): () => void {
  if (session === state.other) return takeOver(session);
  return state.profilers.has(session) ? outlast() : () => {};
}

/** What ran after the other session's last take is of no use to it, and would be lost as it stops. */
function takeOver(other: Session): () => void {
  state.other = undefined;
  try {
    keep(ask(other, 'Profiler.takePreciseCoverage'));
  } catch {
    state.isLost = true;
  }
  return () => void (state.isCounting && startOwn());
}

/**
 * V8 ends the counting of the whole thread as any session's profiler ends, even one that only took a profile or has
 * stopped its own coverage already.
 */
function outlast(): () => void {
  const { own, other, mode } = state;
  state.isLost ||= other !== undefined;
  holdCounts();
  return () => void (own && ask(own, 'Profiler.startPreciseCoverage', mode));
}
