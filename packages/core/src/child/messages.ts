/**
 * What a child process sends to its parent: `ready` once, and then for each request any number of notes and one
 * answer or error. Users' configs run in some children and may send messages too, so the tag has our name.
 */
export type Message<Answer, Note> =
  | { readonly nxImpact: 'ready' }
  | { readonly nxImpact: 'note'; readonly note: Note }
  | { readonly nxImpact: 'answer'; readonly answer: Answer }
  | { readonly nxImpact: 'error'; readonly message: string };
