import type { MockReading } from './load-order';
import { type Mocking, NO_MOCKS } from './mocks';

/** Up to this many mocks are tried in every combination. */
const MAX_COMBINED = 2;

/** A mock may or may not load the real module. This tries none, all, and those that are sure not to. */
export function possibilities({ mocked, replaced, fragile }: Mocking): MockReading[] {
  if (mocked.size === 0) return [NO_MOCKS];
  const singles = mocked.size <= MAX_COMBINED ? [...mocked].map((module) => [module]) : [];
  const choices = [[], [...mocked], [...replaced], ...singles];
  const distinct = new Map(choices.map((modules) => [modules.sort().join('\0'), modules]));
  const copied = new Set([...mocked].filter((module) => !replaced.has(module)));
  return [...distinct.values()].map((modules) => ({ mocked, copied, fragile, replaced: new Set(modules) }));
}
