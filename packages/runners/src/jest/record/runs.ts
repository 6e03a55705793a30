// Matches the scripts that V8 counted with the code that Jest compiled.
import { fileURLToPath } from 'node:url';
import type { ScriptRun } from '@nx-impact/core/model';
import { runOf, type Compiled, type ScriptCoverage, type Session } from '../../record';

/** Jest 29 wraps a CommonJS module in a function of this name. Jest 30 has V8 do that, outside the text. */
const WRAPPER = { name: 'Object.<anonymous>', end: '\n}});' };

export function runsOf(
  session: Session,
  counts: readonly ScriptCoverage[],
  modules: readonly Compiled[],
): ScriptRun[] {
  const byPath = new Map<string, Compiled[]>();
  for (const module of modules) byPath.set(module.path, [...(byPath.get(module.path) ?? []), module]);
  // With the user's V8 coverage a script is taken several times, and only the first take has its whole length.
  const matches = new Map<string, Compiled | undefined>();

  return counts.flatMap(({ scriptId, url, functions }) => {
    const candidates = byPath.get(url.startsWith('file:') ? fileURLToPath(url) : url) ?? [];
    if (!matches.has(scriptId)) matches.set(scriptId, matchOf(functions, candidates));
    const match = matches.get(scriptId);
    // If the script is some other text under a module's name, nothing of that module is shown to be idle.
    return match
      ? [runOf(session, functions, match)]
      : candidates.map((module) => ({ ...runOf(session, [], module), idle: [] }));
  });
}

function matchOf(
  functions: ScriptCoverage['functions'],
  candidates: readonly Compiled[],
): Compiled | undefined {
  const [whole, first] = functions;
  if (whole?.ranges[0]?.startOffset !== 0) return undefined;
  const length = whole.ranges[0].endOffset;
  const exact = candidates.filter(({ code }) => code.length === length);
  if (first?.functionName !== WRAPPER.name) return soleOf(exact);
  const module = soleOf(candidates);
  return module && { ...module, offset: length - WRAPPER.end.length - module.code.length };
}

function soleOf(modules: readonly Compiled[]): Compiled | undefined {
  return modules.every(({ code }) => code === modules[0]?.code) ? modules[0] : undefined;
}
