import { canonical, type GraphDocument, type Hyperedge } from './document';
import { cyclesWithin, familiesIn, isOwn } from './hyperedges';
import { mapVersions, mergeFields, mergeRecords, type Versions } from './three-way';

type Groups = readonly Hyperedge[];

/** The hyperedges of a three-way merge, whose nodes and links are those of `merged`. */
export function mergeHyperedges(
  merged: GraphDocument,
  versions: Versions<GraphDocument>,
): Groups | undefined {
  const [base, ours, theirs] = mapVersions(versions, ({ hyperedges }) => hyperedges);
  const those = (isWanted: (hyperedge: Hyperedge) => boolean) =>
    mapVersions(versions, ({ hyperedges = [] }) => hyperedges.filter(isWanted));
  const foreign = poolHyperedges(those((each) => !isOwn(each, 'import-cycle') && !isOwn(each, 'implement')));
  // Where one side has turned clusters on or off, that side decides. What another tool has added meanwhile stays.
  const isClustered = base ? ours && theirs : (ours ?? theirs);
  if (!isClustered) return foreign.length > 0 ? foreign : undefined;

  const cycles = mergeCycles(
    merged,
    those((each) => isOwn(each, 'import-cycle')),
  );
  const pooled = poolHyperedges(those((each) => isOwn(each, 'implement')));
  // A pair is no hyperedge, so only the links show that each side has added a member to one.
  const canRecount = versions.slice(1).every((side) => !side.hyperedges || hasOwnFamilies(side));
  const byId = new Map(pooled.map((family) => [family.id, family]));
  const families = canRecount
    ? familiesIn(merged).map((each) => ({ ...byId.get(each.id), ...each }))
    : pooled;
  return [...foreign, ...cycles, ...families];
}

/** Merges hyperedges by their members alone: one that either side added is in, and one that either removed is out. */
export function poolHyperedges(versions: Versions<Groups>): Hyperedge[] {
  const [base] = versions;
  const repeatedIds = new Set(versions.flatMap(repeatedIdsIn));
  const keyOf = (each: Hyperedge) =>
    each.id === undefined || repeatedIds.has(String(each.id)) ? canonical(each) : String(each.id);
  const byKey = (side: Groups) => {
    const keyed = new Map(side.map((each) => [keyOf(each), each]));
    const known = new Set(base.map(keyOf));
    // Without an id of its own, an edited hyperedge looks like one that was deleted and another that is new.
    for (const lost of base.filter((each) => !keyed.has(keyOf(each)))) {
      const [heir] = [...keyed]
        .filter(([key, each]) => !known.has(key) && each.id === lost.id)
        .filter(([, each]) => 2 * sharedMembers(lost, each) > lost.nodes.length)
        .sort(([, one], [, other]) => sharedMembers(lost, other) - sharedMembers(lost, one));
      if (heir) keyed.set(keyOf(lost), heir[1]).delete(heir[0]);
    }
    return keyed;
  };
  return mergeRecords(mapVersions(versions, byKey), { both: poolMembers });
}

function poolMembers(before: Hyperedge | undefined, ours: Hyperedge, theirs: Hyperedge): Hyperedge {
  const merged = mergeFields(before, ours, theirs);
  const [old, our, their] = [new Set(before?.nodes), new Set(ours.nodes), new Set(theirs.nodes)];
  // Another tool's members may be in an order that means something.
  if (new Set([before ?? ours, ours, theirs].map(({ nodes }) => String(nodes))).size <= (before ? 2 : 1))
    return merged;
  const stays = (id: string) => !old.has(id) || (our.has(id) && their.has(id));
  return { ...merged, nodes: [...new Set([...our, ...their])].filter(stays).sort() };
}

/** A cycle is named after its first file, so its id does not outlast an edit. The merged imports say what is left of it. */
function mergeCycles(merged: GraphDocument, versions: Versions<Groups>): Groups {
  const [, ours, theirs] = versions;
  const byText = mapVersions(versions, (side) => new Map(side.map((each) => [canonical(each), each])));
  const [before, our, their] = mapVersions(byText, (side) => [...side.keys()].sort().join());
  if (our === before || our === their) return theirs;
  if (their === before) return ours;

  const surviving = mergeRecords(byText, { both: (_before, cycle) => cycle });
  const untouched = surviving.filter((cycle) => byText[0].has(canonical(cycle)));
  const changed = surviving.filter((cycle) => !untouched.includes(cycle));
  // The fields that another tool has added go to whatever has become of a cycle.
  const withFields = (cycle: Hyperedge) => ({
    ...changed.find((source) => sharedMembers(source, cycle) > 0),
    ...cycle,
  });
  return [...untouched, ...cyclesWithin(changed, merged).map(withFields)];
}

function hasOwnFamilies(document: GraphDocument): boolean {
  const textOf = (families: Groups) => String(families.map(({ id, nodes }) => `${id} ${nodes}`).sort());
  const written = (document.hyperedges ?? []).filter((each) => isOwn(each, 'implement'));
  return textOf(written) === textOf(familiesIn(document));
}

function repeatedIdsIn(side: Groups): string[] {
  const seen = new Set<string>();
  return side.map(({ id }) => String(id)).filter((id) => seen.has(id) || !seen.add(id));
}

function sharedMembers(one: Hyperedge, other: Hyperedge): number {
  const members = new Set(one.nodes);
  return other.nodes.filter((id) => members.has(id)).length;
}
