// Playwright speaks the DevTools protocol to Chromium over a pair of pipes. Standing between them, the recorder needs
// no port of its own, and can finish its work before a page starts or closes.
import type { ChildProcess } from 'node:child_process';
import { PassThrough, type Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

export interface Message<Params = unknown> {
  readonly id?: number;
  readonly method?: string;
  readonly sessionId?: string;
  readonly params: Params;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

export type Send = <Result = unknown>(method: string, params?: object, sessionId?: string) => Promise<Result>;

export interface Listener {
  /** Sees each event of the browser. It returns true for one that is its own, which Playwright then does not get. */
  onEvent(message: Message): boolean;
  /** Sees each command of Playwright. That one and all later ones wait for the promise, if there is one. */
  onCommand(message: Message): Promise<unknown> | undefined;
}

/** Playwright counts its commands from 1. */
const FIRST_OWN_ID = 1_000_000_000;
const TO_BROWSER = 3;
const FROM_BROWSER = 4;

/** Has to be called before the browser's pipes are used. */
export function tapPipes(browser: ChildProcess, listen: (send: Send) => Listener): void {
  const toBrowser = browser.stdio[TO_BROWSER] as Writable;
  const fromBrowser = browser.stdio[FROM_BROWSER] as Readable;
  const awaited = new Map<number, (reply: Pick<Message, 'result' | 'error'>) => void>();
  const closed = { error: { message: 'The browser has closed.' } };
  let nextId = FIRST_OWN_ID;

  const listener = listen(
    (method, params = {}, sessionId) =>
      new Promise((resolve, reject) => {
        if (fromBrowser.destroyed) return reject(new Error(closed.error.message));
        const id = nextId++;
        awaited.set(id, ({ result, error }) =>
          error ? reject(new Error(error.message)) : resolve(result as never),
        );
        // Commands of one turn arrive together, so that no answer of a page can come between them.
        toBrowser.cork();
        toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
        process.nextTick(() => toBrowser.uncork());
      }),
  );

  const toPlaywright = new PassThrough();
  const receive = splitter((text) => {
    const message: Message = JSON.parse(text);
    const { id = 0 } = message;
    if (id >= FIRST_OWN_ID) {
      awaited.get(id)?.(message);
      awaited.delete(id);
    } else if (!message.method || !listener.onEvent(message)) toPlaywright.write(`${text}\0`);
  });
  fromBrowser.on('data', receive);
  fromBrowser.on('close', () => {
    for (const settle of awaited.values()) settle(closed);
    toPlaywright.end();
  });
  // Playwright learns of a browser that has died from its process, and only logs what the pipes say.
  for (const pipe of [fromBrowser, toBrowser]) pipe.on('error', () => {});

  let queue: Promise<unknown> = Promise.resolve();
  const forward = splitter((text) => {
    queue = queue
      .then(() => listener.onCommand(JSON.parse(text)))
      .catch(() => {})
      .then(() => toBrowser.write(`${text}\0`));
  });
  const fromPlaywright = new Writable({
    write(chunk, _encoding, done) {
      forward(chunk);
      done();
    },
  });
  Object.assign(browser.stdio, { [TO_BROWSER]: fromPlaywright, [FROM_BROWSER]: toPlaywright });
}

/** Each message ends with a zero byte. */
function splitter(onMessage: (text: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let pending = '';
  return (chunk) => {
    const pieces = decoder.write(chunk).split('\0');
    pieces[0] = pending + pieces[0];
    pending = pieces.pop() ?? '';
    pieces.forEach(onMessage);
  };
}
