// Matches the scripts that V8 counted with the code that Jest compiled.
import { fileURLToPath } from 'node:url';
import type { ScriptRun } from '@nx-impact/core/model';
import { runOf, type Compiled, type ScriptCoverage, type Session } from '../../record';

type Functions = ScriptCoverage['functions'];

/** Jest 29 wraps a CommonJS module in a function of this name. Jest 30 has V8 do that, outside the text. */
const WRAPPER = { name: 'Object.<anonymous>', end: '\n}});' };

/** `suffix` followed the code of each module. */
export function runsOf(
  session: Session,
  counts: readonly ScriptCoverage[],
  modules: readonly Compiled[],
  suffix: string,
): ScriptRun[] {
  const byPath = new Map<string, Compiled[]>();
  for (const module of modules) byPath.set(module.path, [...(byPath.get(module.path) ?? []), module]);
  // The counts may have been taken several times.
  const scripts = new Map<string, { url: string; functions: Functions }>();
  for (const { scriptId, url, functions } of counts)
    scripts.set(scriptId, { url, functions: [...(scripts.get(scriptId)?.functions ?? []), ...functions] });

  return [...scripts.values()].flatMap(({ url, functions }) => {
    const candidates = byPath.get(url.startsWith('file:') ? fileURLToPath(url) : url) ?? [];
    const match = matchOf(functions, candidates, suffix);
    // If the script is some other text under a module's name, nothing of that module is shown to be idle.
    return match
      ? [runOf(session, functions, match)]
      : candidates.map((module) => ({ ...runOf(session, [], module), idle: [] }));
  });
}

/** Only a script whose evaluation was counted has had all its functions counted. */
function matchOf(
  [whole, first]: Functions,
  candidates: readonly Compiled[],
  suffix: string,
): Compiled | undefined {
  const [range] = whole?.ranges ?? [];
  if (range?.startOffset !== 0 || range.count === 0) return undefined;
  const length = range.endOffset - suffix.length;
  if (first?.functionName !== WRAPPER.name)
    return soleOf(candidates.filter(({ code }) => code.length === length));
  const module = soleOf(candidates);
  return module && { ...module, offset: length - WRAPPER.end.length - module.code.length };
}

function soleOf(modules: readonly Compiled[]): Compiled | undefined {
  return modules.every(({ code }) => code === modules[0]?.code) ? modules[0] : undefined;
}
