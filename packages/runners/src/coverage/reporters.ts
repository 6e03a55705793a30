import type { Fit } from './outline';

/**
 * A new declaration is in no record. So one test that loads its module runs, the quickest, and reports it for all.
 * Returns the others. `fits` is by covered module.
 */
export function withoutReporters<Carried extends { readonly fits: ReadonlyMap<string, Fit> }>(
  quickestFirst: readonly Carried[],
): Carried[] {
  const reported = new Set(
    quickestFirst.flatMap(({ fits }) => [...fits.keys()].filter((id) => fits.get(id) === 'whole')),
  );
  return quickestFirst.filter(({ fits }) => {
    const unreported = [...fits.keys()].filter((id) => !reported.has(id));
    for (const id of unreported) reported.add(id);
    return unreported.length === 0;
  });
}
