import { debug } from '../model/debug';
import { messageOf } from '../model/error';
import type { Message } from './messages';

/** `note` resolves once the note has left this process, so that a later crash cannot lose it. */
export type Handler<Request, Answer, Note> = (
  request: Request,
  note: (note: Note) => Promise<void>,
) => Promise<Answer>;

/** The child's side of a `Child`. It answers its parent's requests until the parent ends it. */
export function serve<Request, Answer, Note = never>(handle: Handler<Request, Answer, Note>): void {
  // A user's config may replace `process.send` later.
  const post = process.send?.bind(process);
  if (!post) throw new Error('This script is started by nx-impact, and is not a command.');
  const send = (message: Message<Answer, Note>) =>
    new Promise<void>((resolve) => post(message, () => resolve()));

  // A parent that was killed must not leave this process behind.
  process.on('disconnect', () => process.exit());
  process.on('message', async (request: Request) => {
    try {
      const answer = await handle(request, (note) => send({ nxImpact: 'note', note }));
      await send({ nxImpact: 'answer', answer });
    } catch (error) {
      debug('%O', error);
      await send({ nxImpact: 'error', message: messageOf(error) });
    }
  });
  void send({ nxImpact: 'ready' });
}
