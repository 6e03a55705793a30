// `nx affected` keeps --base and --head from its tasks, so the task hook passes them on in variables.
import { parseArgs } from 'node:util';

export interface Revisions {
  readonly base?: string | undefined;
  readonly head?: string | undefined;
}

const BASE_VARIABLE = 'NX_IMPACT_TYPED_BASE';
const HEAD_VARIABLE = 'NX_IMPACT_TYPED_HEAD';

/** Both are always set, so that none is left from an enclosing command. */
export function revisionVariables(args: string[]): Record<string, string> {
  const options = { base: { type: 'string' }, head: { type: 'string' } } as const;
  const { base = '', head = '' } = parseArgs({ args, options, strict: false }).values;
  return { [BASE_VARIABLE]: String(base), [HEAD_VARIABLE]: String(head) };
}

export function typedRevisions(env: NodeJS.ProcessEnv): Revisions {
  return { base: env[BASE_VARIABLE], head: env[HEAD_VARIABLE] };
}
