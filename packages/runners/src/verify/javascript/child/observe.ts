import { UNDEFINED, type Callee, type Value, type Watched } from '@nx-impact/core/verify';
import { encode, entriesOf, placeholders } from './encode';
import type { Located } from './locate';

type Observed = Map<string, { readonly value: Value; readonly isOutcome: boolean }>;

/** All that a call could change, as it is now. */
export function observe(
  { callee, located }: { readonly callee: Callee; readonly located: Located },
  receiver: unknown,
  args: readonly unknown[],
): Observed {
  const observed: Observed = new Map();
  const add = (label: string, value: unknown, isOutcome: boolean) =>
    observed.set(label, { value: encode(value, 'state'), isOutcome });
  args.forEach(
    (argument, index) => typeof argument === 'object' && add(`argument ${index + 1}`, argument, true),
  );
  const isShared = callee.role === 'member' || callee.isStatic;
  const self = Object(isShared ? located.holder : receiver);
  if (!placeholders.has(self))
    for (const [key, field] of entriesOf(self, 'state')) add(`this.${key}`, field, !isShared);
  for (const name of callee.state) add(`the variable ${name}`, located.read(name), false);
  return observed;
}

/** What is no outcome is left out unless it changed, since a module's tables can be large. */
export function changes(before: Observed, after: Observed): Watched[] {
  return Array.from(new Map([...before, ...after]), ([label, { isOutcome }]) => ({
    label,
    before: before.get(label)?.value ?? (before.has(label) ? null : UNDEFINED),
    after: after.get(label)?.value ?? (after.has(label) ? null : UNDEFINED),
    isOutcome,
  })).filter((each) => each.isOutcome || JSON.stringify(each.before) !== JSON.stringify(each.after));
}
