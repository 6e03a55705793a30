// A merge driver sees the exports and not the sources, so the lines in a merged export are worked out.
import { groupBy } from '../model/group';
import type { Fields, GraphDocument } from './document';

/** NaN for a record without a line. */
function lineOf(record: Fields | undefined): number {
  return Number(/^L(\d+)$/.exec(String(record?.source_location))?.[1]);
}

function atLine<Item extends Fields>(record: Item, line: number): Item {
  return line > 0 ? { ...record, source_location: `L${line}` } : record;
}

/** When both sides added or removed different numbers of lines above a record, it has moved by the sum. */
export function movedByBoth<Item extends Fields>(
  merged: Item,
  [before, our, their]: (Item | undefined)[],
): Item {
  const [was, ours, theirs] = [lineOf(before), lineOf(our), lineOf(their)];
  return ours === theirs ? merged : atLine(merged, ours + theirs - was);
}

/** A record that only one side has moves as far as the other side moved the last symbol above it. */
export function mover(
  base: GraphDocument,
  own: GraphDocument,
  other: GraphDocument,
): <Item extends Fields>(record: Item) => Item {
  const [before, after] = [base, other].map(
    ({ nodes }) => new Map(nodes.map((node) => [node.id, lineOf(node)])),
  );
  const anchors = own.nodes
    .map((node) => ({
      file: String(node.source_file),
      line: lineOf(node),
      shift: after!.get(node.id)! - before!.get(node.id)!,
    }))
    .filter(({ line, shift }) => Number.isInteger(line + shift))
    .sort((a, b) => a.line - b.line);
  const byFile = groupBy(anchors, ({ file }) => file);
  return (record) => {
    const anchor = byFile.get(String(record.source_file))?.findLast(({ line }) => line <= lineOf(record));
    return atLine(record, lineOf(record) + (anchor?.shift ?? 0));
  };
}
