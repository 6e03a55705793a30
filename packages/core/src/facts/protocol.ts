import { serve } from '../child/serve';
import { messageOf } from '../model/error';
import type { Language } from '../model/language';

/** A worker is sent a list of these. It sends a note for each in turn, so the first without one is to blame for a crash. */
export interface Job {
  readonly extension: string;
  readonly text: string;
}

/** A `fatal` failure ended the worker. */
export type Answer = { readonly json: string } | { readonly failure: string; readonly fatal?: true };

/** The worker's side. `warm` is an extension whose parser to load at once. */
export function serveJobs(extract: Language['extract'], warm?: string): void {
  async function answer({ extension, text }: Job): Promise<Answer> {
    try {
      return { json: JSON.stringify(await extract(extension, text)) };
    } catch (error) {
      return { failure: messageOf(error) };
    }
  }
  serve<readonly Job[], void, Answer>(async (jobs, note) => {
    await warmedUp;
    for (const job of jobs) await note(await answer(job));
  });
  const warmedUp = warm && answer({ extension: warm, text: '' });
}
