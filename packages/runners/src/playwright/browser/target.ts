import type { Debugger, Profiler } from 'node:inspector';
import { Evaluation, type ParsedScript } from './evaluation';
import { patiently } from './patience';
import type { Message, Send } from './pipe';

export interface TargetInfo {
  readonly targetId: string;
  readonly type: string;
  readonly browserContextId?: string;
}

export interface TargetHost<Script> {
  /** Undefined for a script that is none of the app's. */
  describe(script: ParsedScript, target: Target<Script>): Promise<Script> | undefined;
  /** Called with the id of the V8 isolate that the target lives in now. */
  onIsolate(target: Target<Script>): void;
  /** The frames and workers that end with the target's document. */
  inside(target: Target<Script>): Target<Script>[];
}

/** In milliseconds. A test may be waiting for the next page, and gives up after a few seconds. */
const NAVIGATION_PATIENCE = 2500;
/** Each function is reported only after its first call. To count calls or blocks would slow all that Playwright injects. */
const ONCE = { callCount: false, detailed: false };
const STAYS = ['Page.frameStoppedLoading', 'Page.navigatedWithinDocument'];
const PAUSE_URL = 'nx-impact:pause';
/** It lives in a world of its own, where the page cannot see it. */
const PAUSE = {
  worldName: 'nx-impact',
  source: `addEventListener('beforeunload', () => { debugger; });\n//# sourceURL=${PAUSE_URL}`,
};

/** A page, a frame in a process of its own, or a worker, watched through a session that Playwright does not know. */
export class Target<Script> {
  isolate: string | undefined;
  /** Set once its counts cannot be trusted. Whatever it loads then counts as having run. */
  isBlurred: boolean;
  private current = new Map<string, Evaluation<Script>>();
  private ended: Evaluation<Script>[] = [];
  private pauseScripts = new Set<string>();
  private isPaused = false;
  private isSentAway = false;

  constructor(
    readonly info: TargetInfo,
    readonly send: Send,
    private readonly host: TargetHost<Script>,
  ) {
    // The browser stops and starts a service worker as it likes.
    this.isBlurred = info.type === 'service_worker';
  }

  get isFrame(): boolean {
    return this.info.type === 'page' || this.info.type === 'iframe';
  }

  /** A frame that waits for its first document answers nothing, but keeps the order of commands. */
  async start(): Promise<void> {
    const started = Promise.all([
      this.send('Debugger.enable'),
      // Older versions of Playwright do not ask for the requests that a service worker makes.
      this.info.type === 'service_worker' && this.send('Network.enable'),
      ...(this.isBlurred
        ? []
        : [this.send('Profiler.enable'), this.send('Profiler.startPreciseCoverage', ONCE)]),
      ...(this.isFrame
        ? [this.send('Page.enable'), this.send('Page.addScriptToEvaluateOnNewDocument', PAUSE), this.locate()]
        : []),
    ]).catch(() => this.blur());
    if (this.info.type === 'worker') await patiently(started);
  }

  onEvent({ method, params }: Message): void {
    if (method === 'Debugger.scriptParsed') this.onScript(params as ParsedScript);
    else if (method === 'Debugger.paused') void this.onPause(params as Debugger.PausedEventDataType);
    else if (method === 'Debugger.resumed') this.isPaused = false;
    else if (method === 'Page.frameNavigated') this.onNavigation(params as { frame: { id: string } });
    else if (STAYS.includes(method ?? '')) this.onStay(params as { frameId: string });
  }

  /** Takes the counts as if they were the last. */
  async settle(patience?: number): Promise<void> {
    const evaluations = [...this.current.values()];
    // A page that is being left has been settled, and would not answer.
    const taken = evaluations.every(({ isSettled }) => isSettled) ? undefined : this.take();
    await patiently(Promise.all([taken, ...evaluations.map(({ script }) => script)]), patience);
  }

  /** A navigation that the test asks for has begun before the page hears of it, so the counts are taken first. */
  async beforeSentAway(): Promise<void> {
    const targets = [this, ...this.host.inside(this)];
    await Promise.all(targets.map((target) => target.settle(NAVIGATION_PATIENCE)));
    for (const target of targets) {
      target.isSentAway = true;
      target.markLeft();
    }
  }

  blur(): void {
    this.isBlurred = true;
    for (const evaluation of this.current.values()) evaluation.isBlurred = true;
  }

  /** The scripts that have been alive since the last call. Those that live on have to be settled anew. */
  drain<Result>(read: (evaluation: Evaluation<Script>) => Result): Result[] {
    const results = [...this.ended, ...this.current.values()].map(read);
    this.ended = [];
    this.unsettle();
    return results;
  }

  private onScript(parsed: ParsedScript): void {
    const { scriptId, url, executionContextAuxData } = parsed;
    if (url === PAUSE_URL && executionContextAuxData?.frameId === this.info.targetId)
      this.pauseScripts.add(scriptId);
    const script = this.current.has(scriptId) ? undefined : this.host.describe(parsed, this);
    if (!script) return;
    const evaluation = new Evaluation(script);
    evaluation.isBlurred = this.isBlurred;
    this.current.set(scriptId, evaluation);
  }

  /**
   * A navigation discards the counts, and from its start the page answers no command. So a page that navigates by
   * itself is paused just before, and gives its counts. If the code that navigates has calls left to make, it is asked
   * again together with the leave to go on. That races the navigation, and an answer that comes too late settles nothing.
   */
  private async onPause({ callFrames: [top, ...callers] }: Debugger.PausedEventDataType): Promise<void> {
    this.isPaused = true;
    const resume = () => this.send('Debugger.resume').catch(() => {});
    if (!top || !this.pauseScripts.has(top.location.scriptId) || this.isSentAway) return void resume();
    this.unsettle();
    this.markLeft();
    const workers = this.host.inside(this).filter(({ isFrame }) => !isFrame);
    const taken = this.hasCallsLeft(callers).then((hasCalls) => (hasCalls ? undefined : this.take(true)));
    await patiently(Promise.all([taken, ...workers.map((worker) => worker.settle())]), NAVIGATION_PATIENCE);
    this.send('Debugger.continueToLocation', { location: top.location }).catch(resume);
    await this.take().catch(() => {});
  }

  private async hasCallsLeft(frames: readonly Debugger.CallFrame[]): Promise<boolean> {
    const answers = frames.map(async ({ location: start }) => {
      const { locations } = await this.send<Debugger.GetPossibleBreakpointsReturnType>(
        'Debugger.getPossibleBreakpoints',
        { start, restrictToFunction: true },
      );
      return locations.some(
        ({ type, lineNumber, columnNumber }) =>
          type !== 'return' && (lineNumber !== start.lineNumber || columnNumber !== start.columnNumber),
      );
    });
    return (await Promise.all(answers)).includes(true);
  }

  /** A navigation that ends in a download, or within the document, leaves the scripts alive. */
  private onStay({ frameId }: { frameId: string }): void {
    if (frameId === this.info.targetId)
      for (const target of [this, ...this.host.inside(this)]) target.unsettle();
  }

  private markLeft(): void {
    for (const evaluation of this.current.values()) evaluation.wasLeft = true;
  }

  private unsettle(): void {
    this.isSentAway = false;
    for (const evaluation of this.current.values()) evaluation.isSettled = false;
  }

  private onNavigation({ frame }: { frame: { id: string } }): void {
    if (frame.id !== this.info.targetId) return;
    this.markLeft();
    this.ended.push(...this.current.values());
    this.current = new Map();
    this.pauseScripts = new Set();
    this.isSentAway = false;
    this.locate().catch(() => this.blur());
  }

  /** An answer from a paused page is not its last, unless `isFinal` says so. */
  private async take(isFinal = false): Promise<void> {
    const asked = this.current;
    if (this.isBlurred || asked.size === 0) return;
    const { result } = await this.send<Profiler.TakePreciseCoverageReturnType>(
      'Profiler.takePreciseCoverage',
    );
    for (const { scriptId, functions } of result) this.current.get(scriptId)?.add(functions);
    if (asked !== this.current || (this.isPaused && !isFinal)) return;
    for (const evaluation of asked.values()) evaluation.isSettled = true;
  }

  private async locate(): Promise<void> {
    this.isolate = (await this.send<{ id: string }>('Runtime.getIsolateId')).id;
    this.host.onIsolate(this);
  }
}
