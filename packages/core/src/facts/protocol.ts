import type { Language } from '../model/language';

/** A worker is sent a list of these. It answers each in turn, so the first unanswered one is to blame for a crash. */
export interface Job {
  readonly extension: string;
  readonly text: string;
}

/** A `fatal` failure ended the worker. */
export type Answer = { readonly json: string } | { readonly failure: string; readonly fatal?: true };

/** The worker's side. It ends when its parent does. `warm` is an extension whose parser to load at once. */
export function serve(extract: Language['extract'], warm?: string): void {
  const send = (message: Answer | 'started') => new Promise((resolve) => process.send!(message, resolve));
  async function answer({ extension, text }: Job): Promise<Answer> {
    try {
      return { json: JSON.stringify(await extract(extension, text)) };
    } catch (error) {
      return { failure: error instanceof Error ? error.message : String(error) };
    }
  }
  let previous = send('started');
  if (warm) previous = previous.then(() => answer({ extension: warm, text: '' }));
  process.on('message', (jobs: readonly Job[]) => {
    for (const job of jobs) previous = previous.then(async () => send(await answer(job)));
  });
  process.on('disconnect', () => process.exit());
}
