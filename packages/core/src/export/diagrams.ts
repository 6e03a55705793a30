import { groupBy } from '../model/group';
import type { Drawing, ViewNode } from '../query/view/view';

/** Graphviz DOT, with a cluster for each project. */
export function toDot({ nodes, edges }: Drawing): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replace(/[\r\n]/g, ' ')}"`;
  const box = ({ id, name, mark }: ViewNode) =>
    `${quoted(id)} [label=${quoted(name)}${mark ? ', style=bold' : ''}];`;
  const clusters = byProject(nodes).flatMap(([project, members], i) => [
    `subgraph cluster_${i} {`,
    ...indented([`label=${quoted(project)};`, ...members.map(box)]),
    '}',
  ]);
  const arrows = edges.map(
    ({ source, target, relation }) => `${quoted(source)} -> ${quoted(target)} [label=${quoted(relation)}];`,
  );
  const body = ['rankdir=LR;', 'node [shape=box];', ...clusters, ...arrows];
  return ['digraph symbols {', ...indented(body), '}', ''].join('\n');
}

/** A Mermaid flowchart, with a subgraph for each project. */
export function toMermaid({ nodes, edges }: Drawing): string {
  // Mermaid reads labels as Markdown and HTML, so all punctuation that either could act on becomes an entity.
  const quoted = (text: string) =>
    `"${text.replace(/[^\p{L}\p{N} ./-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
  const keys = new Map(nodes.map(({ id }, i) => [id, `n${i}`]));
  const subgraphs = byProject(nodes).flatMap(([project, members], i) => [
    `subgraph p${i}[${quoted(project)}]`,
    ...indented(members.map(({ id, name }) => `${keys.get(id)}[${quoted(name)}]`)),
    'end',
  ]);
  const arrows = edges.map(
    ({ source, target, relation }) => `${keys.get(source)} -->|${relation}| ${keys.get(target)}`,
  );
  const marks = nodes.filter(({ mark }) => mark).map(({ id }) => `style ${keys.get(id)} stroke-width:3px`);
  return ['flowchart LR', ...indented([...subgraphs, ...arrows, ...marks]), ''].join('\n');
}

function byProject(nodes: readonly ViewNode[]): [string, ViewNode[]][] {
  return [...groupBy(nodes, ({ project }) => project ?? 'workspace')];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
