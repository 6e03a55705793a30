import { createHash } from 'node:crypto';

/** A node of a parsed file, copied out of the parser's memory. Comments are left out, except those that tools obey. */
export class Syntax {
  readonly children: Syntax[] = [];

  constructor(
    private readonly source: string,
    readonly parent: Syntax | undefined,
    readonly type: string,
    readonly field: string | null,
    readonly isNamed: boolean,
    readonly start: number,
    readonly end: number,
    readonly line: number,
    readonly column: number,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get endLine(): number {
    return this.line + this.text.trimEnd().split('\n').length - 1;
  }

  /** The text between the start of the line and this node. */
  get margin(): string {
    return this.source.slice(this.start - this.column, this.start);
  }

  get named(): Syntax[] {
    return this.children.filter((child) => child.isNamed);
  }

  get(field: string): Syntax | undefined {
    return this.children.find((child) => child.field === field);
  }

  all(field: string): Syntax[] {
    return this.children.filter((child) => child.field === field && child.isNamed);
  }

  /** Visits this node and those beneath it in source order. Returning false skips a node's children. */
  walk(visit: (node: Syntax) => boolean | void): void {
    if (visit(this) !== false) for (const child of this.children) child.walk(visit);
  }

  closest(matches: (node: Syntax) => boolean): Syntax | undefined {
    let node = this.parent;
    while (node && !matches(node)) node = node.parent;
    return node;
  }
}

/** Covers the tokens and their nesting, so layout counts only where it changes the tree. */
export function fingerprintOf(nodes: readonly Syntax[], leaveOut?: (node: Syntax) => boolean): string {
  const tokens: string[] = [];
  const add = (node: Syntax) => {
    // Grammars hide parts of a literal's text, so its children do not add up to it.
    if (node.children.length === 0 || /string|heredoc|regex/.test(node.type)) {
      tokens.push(node.text.trim());
      return;
    }
    tokens.push('\u0001');
    for (const child of node.children) if (!leaveOut?.(child)) add(child);
    tokens.push('\u0002');
  };
  nodes.forEach(add);
  return digest(tokens.filter(Boolean));
}

export function digest(parts: readonly unknown[]): string {
  return createHash('sha1').update(parts.join('\0')).digest('base64url').slice(0, 16);
}
