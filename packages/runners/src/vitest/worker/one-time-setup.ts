// Where files share a scope, a setup file may work only for the first: `globalThis.config ??= loadConfig()`. A later
// file then depends on code that it did not run.
import { escapeRegExp } from '../../probe/match';
import type { Event } from '../../record';
import type { Difference } from './scope';

const OWNERS = /^(globalThis|process|process\.env)$/;

/** What earlier setups have set, and may look for before they set it again. */
const guarded = new Set<string>();

export interface Setup {
  /** What the setup files and their hooks changed, apart from what packages did as they loaded. */
  readonly changes: readonly Difference[];
  /** The code of the workspace's modules that the setup files loaded, with their own. */
  readonly code: readonly string[];
}

/** The name of something that an earlier file's setup has left, and that this one's did not set again. */
export function reliedOn({ changes, code }: Setup, events: readonly Event[]): string | undefined {
  const assigned = events.filter(({ kind }) => kind === 'assign').map(({ value }) => `process.env.${value}`);
  const renewed = new Set([...changes.map(({ name }) => name), ...assigned]);
  const left = [...guarded].find((name) => !renewed.has(name));
  for (const { owner, name } of changes) {
    if (!OWNERS.test(owner) || guarded.has(name)) continue;
    const looks = lookFor(name.slice(owner.length + 1).replace(/^Symbol\((.*)\)$/, '$1'));
    if (code.some((text) => looks.test(text))) guarded.add(name);
  }
  return left;
}

/** Any mention of a property but a plain assignment, a stub, or an import of that name as Vite compiles it. */
function lookFor(key: string): RegExp {
  const word = escapeRegExp(key);
  const assigns = String.raw`\]?\s*=[^=]`;
  const stubs = String.raw`(stub\w+\(|defineProperty\([\w.]+,|importedNames":\[[^\]]*)\s*`;
  const forms = [
    String.raw`(?<!\d__)\.${word}(?![\w$]|${assigns})`,
    String.raw`(?<!${stubs})["'\x60]${word}["'\x60](?!${assigns})`,
    String.raw`typeof ${word}\b`,
  ];
  return new RegExp(forms.join('|'));
}
