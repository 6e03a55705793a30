import { groupBy } from '@nx-impact/core/model';
import { type ViewNode } from '@nx-impact/core/query';

type Labelled = Pick<ViewNode, 'id' | 'name' | 'file' | 'mark'>;

/** Finds each node a label that no other has. `taken` holds names that are not free. */
export function labeller(nodes: readonly Labelled[], taken: readonly string[] = []): (id: string) => string {
  const namesakes = groupBy(nodes, ({ name }) => plain(name));
  const used = new Set(taken);
  const labels = new Map<string, string>();
  // Nx keeps projects in plain objects, where `constructor` is always there.
  const isFree = (label: string) => !used.has(label) && !(label in {});
  for (const node of nodes) {
    const name = plain(node.name);
    const rivals = namesakes.get(name)?.filter((other) => other !== node) ?? [];
    const place = (rivals.length > 0 || !isFree(name)) && placeOf(node, rivals);
    const remarks = [place, node.mark !== 'member' && node.mark].filter(Boolean);
    const label = [name, ...remarks.map((remark) => `(${remark})`)].join(' ');
    let unique = label;
    for (let count = 2; !isFree(unique); count++) unique = `${label} ${count}`;
    used.add(unique);
    labels.set(node.id, unique);
  }
  return (id) => labels.get(id) ?? id;
}

/** The last part of the path that no rival's has. If there is none, the shortest end of it that none shares. */
function placeOf({ id, file }: Labelled, rivals: readonly Labelled[]): string {
  const segments = file.split('/');
  // A file's label is its name already.
  const parts = id === file ? segments.slice(0, -1) : segments;
  const own = parts.findLast((part) => rivals.every((rival) => !rival.file.split('/').includes(part)));
  if (own) return plain(own);
  const isShared = (start: number) =>
    rivals.some((rival) => `/${rival.file}`.endsWith(`/${segments.slice(start).join('/')}`));
  const start = parts.findLastIndex((_, position) => !isShared(position));
  return plain(parts.slice(Math.max(0, start)).join('/') || 'root');
}

/** Nx reads names as patterns, and the viewer puts them into selectors. */
export function plain(name: string): string {
  return name.replace(/[^\p{L}\p{N}_$@./-]|^\.+$/gu, '_');
}
