import { type ChildProcess, spawn } from 'node:child_process';
import { basename } from 'node:path';
import { debug } from '../model/debug';
import type { Message } from './messages';

const STARTUP_SECONDS = 60;
const TICKS_PER_SECOND = 10;

export interface ChildOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly args?: readonly string[];
  /** `advanced` is quicker for long texts, but refuses the functions that JSON leaves out. */
  readonly serialization?: 'json' | 'advanced';
}

export interface AskOptions<Note> {
  readonly seconds: number;
  /** Whether the time limit starts anew with each note. */
  readonly notesAreProgress?: boolean;
  readonly onNote?: (note: Note) => void;
}

/** How a process came to its end. `how` is an exit code, a signal, or the system's reason. */
export type Ending =
  { readonly kind: 'not-started' | 'exited' | 'killed'; readonly how: string } | { readonly kind: 'timeout' };

export type Reply<Answer> =
  | { readonly kind: 'answer'; readonly answer: Answer }
  /** The handler threw, and the process can take another request. */
  | { readonly kind: 'error'; readonly message: string }
  | Ending;

/**
 * A Node process that runs a script which calls `serve`. It takes one request at a time, and keeps its parent alive
 * only while it has one. What it prints is shown under `NODE_DEBUG=nx-impact`.
 */
export class Child<Request extends object, Answer, Note = never> {
  private readonly name: string;
  private readonly process: ChildProcess | undefined;
  private ready = false;
  private ending: Ending | undefined;
  private pending: { onNote(note: Note): void; finish(reply: Reply<Answer>): void } | undefined;

  constructor(script: string, { cwd, env, args = [], serialization = 'json' }: ChildOptions) {
    this.name = basename(script);
    const failToStart = (error: unknown): void =>
      this.end({ kind: 'not-started', how: (error as NodeJS.ErrnoException).code ?? 'no reason given' });
    // Standard output may be a command's JSON, so the child never writes there.
    const output = debug.enabled ? 2 : 'ignore';
    let subprocess: ChildProcess;
    try {
      subprocess = spawn(process.execPath, [script, ...args], {
        cwd,
        env,
        serialization,
        stdio: ['ignore', output, output, 'ipc'],
        windowsHide: true,
      });
    } catch (error) {
      // Node throws some of the system's refusals, and reports the others as an event.
      failToStart(error);
      return;
    }
    subprocess.on('error', (error) => subprocess.pid === undefined && failToStart(error));
    if (subprocess.pid === undefined) return;
    this.process = subprocess;
    this.name += ` (${subprocess.pid})`;
    debug('%s starts in %s', this.name, cwd);

    subprocess.on('message', (message) => this.receive(message as Message<Answer, Note> | null));
    subprocess.on('close', (code, signal) => {
      const how = signal ?? `exit code ${code}`;
      this.end({ kind: !this.ready ? 'not-started' : signal ? 'killed' : 'exited', how });
    });
    this.holdParent(false);
  }

  get alive(): boolean {
    return this.ending === undefined;
  }

  ask(request: Request, { seconds, notesAreProgress, onNote }: AskOptions<Note>): Promise<Reply<Answer>> {
    if (this.ending) return Promise.resolve(this.ending);
    return new Promise((resolve) => {
      // Ticks are counted, because time for which the parent was busy or suspended is not the child's fault.
      let starting = 0;
      let working = 0;
      const clock = setInterval(() => {
        if (this.ready && ++working > seconds * TICKS_PER_SECOND) this.stop({ kind: 'timeout' });
        else if (!this.ready && ++starting > STARTUP_SECONDS * TICKS_PER_SECOND)
          this.stop({ kind: 'not-started', how: `no sign of life in ${STARTUP_SECONDS} s` });
      }, 1000 / TICKS_PER_SECOND);
      this.pending = {
        onNote: (note) => {
          if (notesAreProgress) working = 0;
          onNote?.(note);
        },
        finish: (reply) => {
          clearInterval(clock);
          this.pending = undefined;
          this.holdParent(false);
          resolve(reply);
        },
      };
      this.holdParent(true);
      // A request to a process that has died is dealt with when that process closes.
      if (this.process?.connected) this.process.send(request, () => {});
    });
  }

  /** Lets an idle child exit by itself, so that its handlers for `exit` run. */
  release(): void {
    if (this.process?.connected) this.process.disconnect();
  }

  stop(ending: Ending = { kind: 'killed', how: 'stopped by nx-impact' }): void {
    this.process?.kill('SIGKILL');
    this.end(ending);
  }

  private receive(message: Message<Answer, Note> | null): void {
    switch (message?.nxImpact) {
      case 'ready':
        this.ready = true;
        return;
      case 'note':
        return this.pending?.onNote(message.note);
      case 'answer':
        return this.pending?.finish({ kind: 'answer', answer: message.answer });
      case 'error':
        return this.pending?.finish({ kind: 'error', message: message.message });
    }
  }

  private end(ending: Ending): void {
    if (this.ending) return;
    this.ending = ending;
    debug('%s ended: %j', this.name, ending);
    this.pending?.finish(ending);
  }

  private holdParent(holds: boolean): void {
    for (const handle of [this.process, this.process?.channel]) {
      if (holds) handle?.ref();
      else handle?.unref();
    }
  }
}
