import { posix } from 'node:path';
import type { SymbolNode } from '../../../model/graph';
import type { ModuleFacts, Unit } from '../facts/model';

const language = 'javascript';

export function idOf(file: string, { kind, name }: Unit): string {
  return kind === 'statement' ? file : `${file}#${name}`;
}

export function fileNode(file: string, endLine: number, fingerprint: string): SymbolNode {
  const name = posix.basename(file);
  return { id: file, name, kind: 'file', language, file, line: 1, endLine, exported: false, fingerprint };
}

/** Adds a file, its top-level declarations and their members. Its statements are part of the file's own node. */
export function addNodes(nodes: Map<string, SymbolNode>, file: string, facts: ModuleFacts): void {
  const prints = [
    ...facts.requests.map(({ specifier }) => specifier),
    ...facts.units.map(({ print }) => print),
  ];
  nodes.set(file, fileNode(file, facts.lines, prints.join(' ')));
  const exportedNames = new Set(facts.exports.map(([, { to }]) => to));
  for (const { name, aliasOf } of facts.units)
    if (aliasOf && exportedNames.has(name)) exportedNames.add(aliasOf.to);

  for (const unit of facts.units) {
    if (unit.kind === 'statement' || unit.aliasOf) continue;
    const exported = exportedNames.has(unit.name);
    const add = (
      name: string,
      kind: SymbolNode['kind'],
      { line, endLine }: Pick<Unit, 'line' | 'endLine'>,
      fingerprint: string,
    ) => {
      const id = `${file}#${name}`;
      nodes.set(id, { id, name, kind, language, file, line, endLine, exported, fingerprint });
    };
    add(unit.name, unit.kind, unit, unit.print + unit.signature);
    for (const member of unit.parts ?? []) add(`${unit.name}.${member.name}`, 'method', member, member.print);
    for (const member of unit.members ?? [])
      add(`${unit.name}.${member.name}`, 'method', member, member.print);
  }
}
