import { languageOf } from '../languages/registry';
import type { Edge, ResolutionMethod, SymbolGraph, SymbolNode } from '../model/graph';

/** By code unit, so that no output depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function joinsFiles({ relation }: Edge): boolean {
  return relation === 'imports' || relation === 're-exports';
}

export function isGuess(method: ResolutionMethod): boolean {
  return method !== 'scope' && method !== 'import' && method !== 'server';
}

export function isTestFile(path: string): boolean {
  return languageOf(path)?.isTest(path) ?? false;
}

/** A symbol with what it contains: a file's declarations, or a class's members. */
export function withMembers(graph: SymbolGraph, symbol: SymbolNode): SymbolNode[] {
  const prefix = symbol.id + (symbol.kind === 'file' ? '#' : '.');
  const members: SymbolNode[] = [];
  for (const node of graph.nodes.values()) {
    if (node.file === symbol.file && node.id.startsWith(prefix)) members.push(node);
  }
  return [symbol, ...members];
}

/** The class or object that a member belongs to. */
export function ownerOf(graph: SymbolGraph, { id, file }: SymbolNode): SymbolNode | undefined {
  const dot = id.lastIndexOf('.');
  return dot > file.length ? graph.nodes.get(id.slice(0, dot)) : undefined;
}
