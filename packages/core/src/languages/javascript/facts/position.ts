import type { Node } from 'oxc-parser';
import type { File } from './file';

const MOCKS = /\b(jest|vi|vitest)\s*\.\s*(mock|doMock|unstable_mockModule)\b/;

/**
 * Describes when a top-level declaration becomes usable. Code that gets to it any earlier throws, or finds nothing if
 * it is a `var`. `effectsBefore` counts the file's effects up to an offset.
 */
export function positionsIn(
  file: File,
  text: string,
  effectsBefore: (offset: number) => number,
): (node: Node) => string {
  const keywords = new Map<Node, string>();
  for (const statement of file.source.program.body) {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (node?.type !== 'VariableDeclaration') continue;
    for (const declarator of node.declarations) keywords.set(declarator, node.kind);
  }
  // A mock's factory runs within the import that first needs it, and TypeScript leaves imports where they are written.
  const importOffsets = MOCKS.test(text)
    ? file.requestOffsets.filter((_, index) => file.requests[index]?.loads !== 'never')
    : [];
  return (node) => {
    const importsAfter = importOffsets.filter((offset) => offset > node.start).length;
    return `${keywords.get(node) ?? ''} ${effectsBefore(node.start)} ${importsAfter}`;
  };
}
