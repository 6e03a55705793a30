import type { Imports } from '../../model/recorded-code';

/** As few files as lead to all of them: those that none imports, and one of each cycle that is left. */
export function rootsOf(imports: Imports): string[] {
  const imported = new Set([...imports.values()].flat());
  const files = [...imports.keys()].sort();
  const reached = new Set<string>();
  const roots: string[] = [];
  for (const file of [...files.filter((each) => !imported.has(each)), ...files]) {
    if (reached.has(file)) continue;
    roots.push(file);
    const found = new Set([file]);
    for (const each of found) {
      reached.add(each);
      for (const next of imports.get(each) ?? []) if (!reached.has(next)) found.add(next);
    }
  }
  return roots.sort();
}
