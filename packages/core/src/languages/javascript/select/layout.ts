import { memoise } from '../../../model/memoise';
import type { Unit } from '../facts/model';
import type { Changes } from './changes';
import { type Cause, nameOf, stepAt } from './explain';
import type { Graph, Vertex } from '../dependencies/graph';
import type { Subject } from '../dependencies/subject';
import { unitOf, type View } from '../dependencies/view';

/** The declarations that look different, whether or not they mean the same. */
export interface LayoutChanges {
  /** A stack trace through one of these has other line or column numbers. */
  readonly moved: ReadonlyMap<Vertex, Cause>;
  /** The source text of these differs. */
  readonly reworded: ReadonlyMap<Vertex, Cause>;
}

const CODE_SUBJECTS: readonly Subject['kind'][] = ['unit', 'call', 'member', 'value'];

export function layoutChanges(graph: Graph, base: View, head: View, changes: Changes): LayoutChanges {
  const moved = new Map<Vertex, Cause>();
  const reworded = new Map<Vertex, Cause>();
  const linesIn = memoise(({ files }: View) =>
    memoise((file: string) => (files.snapshot.read(file) ?? '').split(/\r?\n/)),
  );
  for (const vertex of graph.vertices) {
    const { subject } = vertex;
    const { file } = subject;
    if (!CODE_SUBJECTS.includes(subject.kind) || !changes.byPath.has(file)) continue;
    const [before, after] = [unitOf(base, subject), unitOf(head, subject)];
    if (!before || !after) continue;
    const [oldLines, newLines] = [linesIn(base)(file), linesIn(head)(file)];
    const where = `${nameOf(subject)} in ${file}`;
    if (placesOf(before, oldLines) !== placesOf(after, newLines))
      moved.set(vertex, {
        kind: 'widened',
        message: `reads stack traces, and ${where} moved`,
        step: stepAt(vertex, 'moved'),
      });
    if (textOf(before, oldLines) !== textOf(after, newLines)) {
      const message = `may read the source text of ${where}`;
      reworded.set(vertex, { kind: 'widened', message, step: stepAt(vertex, 'has another text') });
    }
  }
  return { moved, reworded };
}

function textOf({ line, endLine }: Unit, lines: readonly string[]): string {
  return lines.slice(line - 1, endLine).join('\n');
}

/** Where the unit's own code is. Its members are compared apart, since a test may reach only some of them. */
function placesOf({ line, endLine, members = [], references }: Unit, lines: readonly string[]): string {
  const isInMember = (number: number): boolean =>
    members.some((member) => member.line < number && number < member.endLine);
  const own = lines.slice(line - 1, endLine).filter((_, index) => !isInMember(line + index));
  return JSON.stringify([line, endLine, own, references.map(({ at }) => at)]);
}
