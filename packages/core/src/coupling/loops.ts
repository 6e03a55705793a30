import type { Ends, Links } from './links';

/** The largest groups whose members can all reach each other. Kosaraju's algorithm, without recursion. */
export function cyclesOf(links: Links<Ends>): ReadonlySet<string>[] {
  const cycles: Set<string>[] = [];
  const placed = new Set<string>();
  for (const start of finishingOrder(links).reverse()) {
    if (placed.has(start)) continue;
    const members = new Set([start]);
    for (const member of members) {
      placed.add(member);
      for (const source of links.to(member).keys()) if (!placed.has(source)) members.add(source);
    }
    if (members.size > 1) cycles.push(members);
  }
  return cycles;
}

function finishingOrder(links: Links<Ends>): string[] {
  const finished: string[] = [];
  const seen = new Set<string>();
  const stack: { id: string; targets: Iterator<string> }[] = [];
  const enter = (id: string) => {
    if (!seen.has(id)) stack.push({ id, targets: links.from(id).keys() });
    seen.add(id);
  };
  for (const start of links.ends()) {
    enter(start);
    while (stack.length > 0) {
      const next = stack.at(-1)!.targets.next();
      if (next.done) finished.push(stack.pop()!.id);
      else enter(next.value);
    }
  }
  return finished;
}

/** The shortest loop that starts with the link from `source` to `target`, both members of `cycle`. */
export function shortestLoop(
  links: Links,
  cycle: ReadonlySet<string>,
  source: string,
  target: string,
): string[] {
  const towardsSource = new Map([[source, source]]);
  for (const id of towardsSource.keys()) {
    if (towardsSource.has(target)) break;
    for (const previous of links.to(id).keys()) {
      if (cycle.has(previous) && !towardsSource.has(previous)) towardsSource.set(previous, id);
    }
  }
  const loop = [source];
  for (let id = target; id !== source; id = towardsSource.get(id)!) loop.push(id);
  return loop;
}
