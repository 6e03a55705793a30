import type { ChildProcess } from 'node:child_process';
import type { Evaluation } from './evaluation';
import { patiently } from './patience';
import { type Listener, type Message, type Send, tapPipes } from './pipe';
import { Target, type TargetHost, type TargetInfo } from './target';
import { serverOf } from './traffic';

export interface BrowserHost<Script> extends Pick<TargetHost<Script>, 'describe'> {
  /** The browser got an answer from this server. */
  onServer(host: string, port: number): void;
  /** A phrase whose subject is the test, about something that cannot be watched. */
  onGap(note: string): void;
}

interface Attachment {
  readonly sessionId: string;
  readonly targetInfo: TargetInfo;
}

const WATCHED = ['page', 'iframe', 'worker', 'service_worker'];
const UNWATCHED = /^shared_worker$|worklet$/;

/** Watches every page, frame and worker of one browser. */
export class Chromium<Script> implements Listener {
  private send: Send = () => Promise.reject(new Error('The pipes are not tapped yet.'));
  private ownSession: Promise<string> | undefined;
  /** The targets that are alive, by the id of the recorder's session. */
  private readonly alive = new Map<string, Target<Script>>();
  private readonly undrained = new Set<Target<Script>>();
  /** By the id of Playwright's session. */
  private readonly attachments = new Map<string, { targetId: string; ready: Promise<unknown> }>();
  private readonly parents = new Map<string, string | undefined>();
  private readonly ownSessions = new Set<string>();
  private hasRival = false;

  constructor(
    browser: ChildProcess,
    private readonly host: BrowserHost<Script>,
  ) {
    tapPipes(browser, (send) => {
      this.send = send;
      return this;
    });
    browser.once('exit', () => this.alive.clear());
  }

  /** Reads each script that has been alive since the last call. */
  async drain<Result>(read: (evaluation: Evaluation<Script>) => Result): Promise<Result[]> {
    await this.settle(() => true);
    const targets = [...this.undrained];
    this.undrained.clear();
    for (const target of this.alive.values()) this.undrained.add(target);
    return targets.flatMap((target) => target.drain(read));
  }

  onEvent(message: Message): boolean {
    const { method, sessionId = '' } = message;
    const attachment = message.params as Attachment;
    const server = serverOf(message);
    if (server) this.host.onServer(server.host, server.port);
    if (this.ownSessions.has(sessionId)) {
      if (method === 'Target.detachedFromTarget') this.alive.delete(attachment.sessionId);
      this.alive.get(sessionId)?.onEvent(message);
      return true;
    }
    if (method === 'Target.attachedToTarget') this.onAttached(attachment, sessionId);
    return false;
  }

  onCommand({ method, params, sessionId = '' }: Message): Promise<unknown> | undefined {
    const { targetId, browserContextId, frameId } = (params ?? {}) as Partial<Record<string, string>>;
    switch (method) {
      case 'Runtime.runIfWaitingForDebugger':
        return this.attachments.get(sessionId)?.ready;
      case 'Page.navigate':
      case 'Page.navigateToHistoryEntry':
      case 'Page.reload':
        return this.find(frameId ?? this.attachments.get(sessionId)?.targetId)?.beforeSentAway();
      // What a page does as it is closed, the other pages of its context may see.
      case 'Page.close':
      case 'Target.closeTarget':
        return this.find(targetId ?? this.attachments.get(sessionId)?.targetId)?.beforeSentAway();
      case 'Target.disposeBrowserContext':
        return this.settle(({ info }) => info.browserContextId === browserContextId);
      case 'Browser.close':
        return this.settle(() => true);
      case 'Profiler.startPreciseCoverage':
        // The counters belong to whoever takes them, and the test's own coverage comes first.
        this.hasRival = true;
        for (const target of this.alive.values()) target.blur();
    }
    return undefined;
  }

  private onAttached({ sessionId, targetInfo: info }: Attachment, parentSession: string): void {
    if (UNWATCHED.test(info.type)) this.host.onGap(`starts a ${info.type.replace('_', ' ')}`);
    if (this.find(info.targetId) || !WATCHED.includes(info.type)) return;
    this.parents.set(info.targetId, this.attachments.get(parentSession)?.targetId);
    const ready = patiently(this.attach(info)).then((isAttached) => {
      if (!isAttached) this.host.onGap(`has a ${info.type} that could not be watched`);
    });
    this.attachments.set(sessionId, { targetId: info.targetId, ready });
  }

  private async attach(info: TargetInfo): Promise<true> {
    const open = async (method: string, params: object, parent?: string) => {
      const { sessionId } = await this.send<Attachment>(method, params, parent);
      this.ownSessions.add(sessionId);
      return sessionId;
    };
    // Playwright would take a session that is opened beside its own for a second page.
    this.ownSession ??= open('Target.attachToBrowserTarget', {});
    const wanted = { targetId: info.targetId, flatten: true };
    const sessionId = await open('Target.attachToTarget', wanted, await this.ownSession);

    const target = new Target<Script>(info, (method, params) => this.send(method, params, sessionId), {
      describe: this.host.describe,
      onIsolate: (located) => this.blurSharers(located),
      inside: (outer) =>
        [...this.alive.values()].filter(
          (each) => each !== outer && this.isWithin(each.info.targetId, info.targetId),
        ),
    });
    if (this.hasRival) target.blur();
    this.alive.set(sessionId, target);
    this.undrained.add(target);
    await target.start();
    return true;
  }

  /** Pages in one isolate, such as a pop-up and its opener, reset each other's counts as they come and go. */
  private blurSharers({ isolate }: Target<Script>): void {
    const sharers = [...this.alive.values()].filter((target) => target.isolate === isolate);
    if (sharers.length > 1) for (const target of sharers) target.blur();
  }

  private find(targetId: string | undefined): Target<Script> | undefined {
    return [...this.alive.values()].find(({ info }) => info.targetId === targetId);
  }

  private settle(isChosen: (target: Target<Script>) => boolean): Promise<unknown> {
    return Promise.all([...this.alive.values()].filter(isChosen).map((target) => target.settle()));
  }

  private isWithin(targetId: string | undefined, ancestor: string | undefined): boolean {
    if (targetId === undefined) return false;
    return targetId === ancestor || this.isWithin(this.parents.get(targetId), ancestor);
  }
}
