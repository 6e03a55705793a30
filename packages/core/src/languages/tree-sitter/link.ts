import { posix } from 'node:path';
import { createCascade } from '../../graph/cascade';
import type { Edge, SymbolGraph, SymbolNode, UnresolvedReference } from '../../model/graph';
import { type Import, ownerOf, type SourceFacts } from './facts';
import type { Address, ImportRules } from './import-rules';
import { createLookup } from './lookup';
import { buildSymbolTable, type Declared, type Site } from './symbol-table';

type Linked = Omit<SymbolGraph, 'unparsed'>;

function nodesOf(
  language: string,
  files: ReadonlyMap<string, SourceFacts>,
  rules: ImportRules,
): Map<string, SymbolNode> {
  const nodes = new Map<string, SymbolNode>();
  for (const [file, { lines, fingerprint, definitions, unbuilt }] of files) {
    const whole = { kind: 'file', line: 1, endLine: lines, exported: true, fingerprint } as const;
    const leftOut = (unbuilt || rules.isBuilt?.(file) === false) && ({ unbuilt: true } as const);
    nodes.set(file, { id: file, name: posix.basename(file), language, file, ...whole, ...leftOut });
    for (const { name, kind, line, endLine, exported, fingerprint } of definitions) {
      const id = `${file}#${name}`;
      nodes.set(id, { id, name, kind, language, file, line, endLine, exported, fingerprint });
    }
  }
  return nodes;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Resolves every reference by the language's rules, and guesses at what they leave. */
export function linkFiles(
  language: string,
  files: ReadonlyMap<string, SourceFacts>,
  rules: ImportRules,
): Linked {
  const nodes = nodesOf(language, files, rules);
  const table = buildSymbolTable(files, rules);
  const { evaluate, follow } = createLookup(table, rules);
  const edges: Edge[] = [];
  const unresolved: UnresolvedReference[] = [];

  /** Of several files that declare one name, the language's choice, or else the nearest. */
  const declarationFor = (address: Address, from: string): Declared => {
    const rank = ({ file }: Declared) =>
      (rules.prefers?.(address, file) ? 1e6 : 0) + sharedLength(file, from);
    return table.symbols.get(address)!.reduce((best, other) => (rank(other) > rank(best) ? other : best));
  };

  const filesOf = (found: Import & Site): readonly string[] => {
    const start = rules.locate(found.file, found);
    if (typeof start === 'object' && 'file' in start) return [start.file];
    for (let length = found.path.length; length >= 0; length--) {
      const value = follow(found, length);
      if (value.kind === 'external' && !rules.reExports) break;
      if (value.kind === 'symbol' && !rules.reExports)
        return [declarationFor(value.address, found.file).file];
      if (value.kind !== 'namespace') continue;
      const members = table.namespaces.get(value.address.split('#')[0]!) ?? [];
      return members.filter((file) => rules.isImportable?.(file) ?? true);
    }
    return [];
  };

  const importedFiles = new Map<string, Set<string>>();
  for (const [file, { imports }] of files) {
    const targets = importedFiles.set(file, new Set()).get(file)!;
    const seen = new Set<string>();
    for (const found of imports) {
      const { specifier, line, column } = found;
      const place = { source: file, relation: 'imports', file, line, column } as const;
      const named = filesOf({ ...found, file });
      const loaded = rules.filesRunBy?.(file, found, named) ?? named;
      for (const target of named.length > 0 ? loaded : [undefined, ...loaded]) {
        const key = `${line} ${target ?? specifier}`;
        if (target === file || seen.has(key)) continue;
        seen.add(key);
        if (target) {
          targets.add(target);
          edges.push({
            ...place,
            target,
            method: 'import',
            loads: found.loads,
            specifier,
          });
        } else {
          const reason = specifier.startsWith('.') ? 'no such file' : 'external';
          unresolved.push({ ...place, name: specifier, reason });
        }
      }
    }
  }

  const cascade = createCascade(nodes.values(), (file) => importedFiles.get(file));
  for (const [file, { references }] of files) {
    for (const { scope, relation, path, receiver, line, column } of references) {
      const source = nodes.has(`${file}#${scope}`) ? `${file}#${scope}` : file;
      const place = { source, relation, file, line, column };
      const name = path.at(-1)!;
      const site = { file, scope: relation === 'inherits' ? ownerOf(scope) : scope };
      const value = evaluate(site, path, relation === 'calls');
      if (value.kind === 'symbol') {
        const target = declarationFor(value.address, file);
        const method = target.file === file ? 'scope' : 'import';
        edges.push({ ...place, target: `${target.file}#${target.name}`, method });
        continue;
      }
      // Namespaces and attributes are not symbols.
      if (value.kind === 'namespace' || (value.kind === 'field' && relation !== 'calls')) continue;
      if (relation === 'references' && receiver !== undefined) continue;
      const member = receiver !== undefined || (rules.implicitMembers && relation === 'calls');
      const mayGuess = value.kind === 'unknown' && !(member && rules.commonMethods.has(name));
      const guess = mayGuess ? cascade({ file, name, relation, member, owner: receiver }) : undefined;
      if (!guess) {
        const reason = { external: 'external', field: 'a value in a field' }[value.kind as string];
        unresolved.push({ ...place, name, reason: reason ?? 'unknown receiver' });
        continue;
      }
      const tie = guess.candidates.length > 1 && { ambiguous: true };
      for (const { id } of guess.candidates)
        edges.push({ ...place, target: id, method: guess.method, ...tie });
    }
  }
  return { nodes, edges, unresolved };
}
