import type { Binding } from '../exports/program';
import type { ModuleFacts } from '../facts/model';
import type { View } from './view';

/**
 * The requests of a file that a compiler drops if it sees the whole program, as ts-jest does by default, and keeps if
 * it sees one file at a time. All that the file takes from them as values turns out to be types and `const enum`s.
 */
export function inlinedRequests({ program }: View, file: string): Set<number> {
  const facts = /\.[cm]?tsx?$/.test(file) ? program.module(file)?.facts : undefined;
  if (!facts) return new Set();
  const leavesNoCode = (binding: Binding): boolean => {
    if (binding.kind !== 'unit') return false;
    const constEnums = program.module(binding.file)?.facts.constEnums?.names ?? [];
    return binding.unit.kind === 'type' || constEnums.includes(binding.unit.name);
  };
  const values = namesUsedAsValues(facts);
  const imported = facts.imports.filter(([name]) => values.has(name));

  const inlined = new Set<number>();
  const kept = new Set(facts.stars);
  for (const [, target] of [...imported, ...facts.exports]) {
    if (typeof target.to !== 'number' || target.form === 'type' || kept.has(target.to)) continue;
    const bindings = program.bind(file, target);
    if (bindings.length > 0 && bindings.every(leavesNoCode)) inlined.add(target.to);
    else kept.add(target.to);
  }
  for (const request of kept) inlined.delete(request);
  return inlined;
}

function namesUsedAsValues({ units, exports }: ModuleFacts): Set<string | number> {
  const references = units
    .flatMap((unit) => [unit, ...(unit.members ?? [])])
    .flatMap((unit) => unit.references);
  const asValues = references.filter(({ use }) => use !== 'type' && use !== 'implements');
  return new Set([...asValues.map(({ to }) => to), ...exports.map(([, { to }]) => to)]);
}
