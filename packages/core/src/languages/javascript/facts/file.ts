import type { Node } from 'oxc-parser';
import type { Request, Target } from './model';
import type { Source } from './parse';
import { chainOf } from './syntax';

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Everything at the top level that shares one name. */
export interface Declaration {
  readonly name: string;
  /** Declarations and declarators. For an export with no name, the expression. */
  readonly nodes: [Node, ...Node[]];
  /** How it is declared, where the nodes do not show it. */
  readonly form: 'const' | 'variable' | 'statement' | 'expression' | 'declaration';
  /** For the later names of a destructuring: the first name, which holds the code. */
  readonly partOf?: string;
}

/** One file while its facts are being gathered. */
export class File {
  readonly requests: Mutable<Request>[] = [];
  /** The offset of each request. */
  readonly requestOffsets: number[] = [];
  readonly imports = new Map<string, Target>();
  readonly exports = new Map<string, Target>();
  readonly stars: number[] = [];
  readonly declarations = new Map<string, Declaration>();
  /** The names that JSX may compile to. */
  readonly jsxFactories = new Set<string>();
  /** Regular expressions that do not compile, which the parser lets through and the engine does not. */
  readonly invalidPatterns: string[] = [];
  /** The `Reflect` of each call that reflects only as far as other code has asked it to. */
  readonly knownKeys = new Set<Node>();
  commonJs = false;
  jsx = false;
  ambient = false;
  private readonly requestsByNode = new Map<Node, number>();

  constructor(readonly source: Source) {}

  request(node: Node, request: Omit<Request, 'line' | 'column'>): number {
    const known = this.requestsByNode.get(node);
    if (known !== undefined) return known;
    const [line, column] = this.source.locate(node.start);
    this.requestsByNode.set(node, this.requests.length);
    this.requestOffsets.push(node.start);
    return this.requests.push({ ...request, line, column }) - 1;
  }

  /** The request with an index that `request` has given. */
  requestAt(index: number): Mutable<Request> {
    const request = this.requests[index];
    if (!request) throw new Error(`The file has no request ${index}.`);
    return request;
  }

  declare(name: string, node: Node, form: Declaration['form'], partOf?: string): void {
    const known = this.declarations.get(name);
    const keepsForm = known && (form === 'declaration' || known.form === form);
    const merged = keepsForm ? known.form : known && known.form !== 'declaration' ? 'variable' : form;
    known?.nodes.push(node);
    const nodes = known?.nodes ?? [node];
    this.declarations.set(name, { name, nodes, form: merged, partOf: partOf ?? known?.partOf });
  }

  has(name: string): boolean {
    return this.declarations.has(name) || this.imports.has(name);
  }

  /** The initialiser of a top-level constant. */
  constant(name: string): Node | undefined {
    const declaration = this.declarations.get(name);
    const node = declaration?.form === 'const' ? declaration.nodes.find(isDeclarator) : undefined;
    return (node?.id.type === 'Identifier' && node.init) || undefined;
  }

  /** The target of `a.b.c`, if `a` is a top-level name. */
  targetOf(node: Node): Target | undefined {
    const { root, path } = chainOf(node);
    return root.type === 'Identifier' && this.has(root.name) ? target(root.name, path) : undefined;
  }

  /** The specifier that a top-level name is imported from. */
  specifierOf(name: string): string | undefined {
    const to = this.imports.get(name)?.to;
    return typeof to === 'number' ? this.requests[to]?.specifier : undefined;
  }
}

export function target(to: string | number, path: readonly string[] = []): Target {
  return path.length > 0 ? { to, path } : { to };
}

export function withForm(binding: Target, form: Target['form'] | false): Target {
  return form ? { ...binding, form } : binding;
}

function isDeclarator(node: Node): node is Extract<Node, { type: 'VariableDeclarator' }> {
  return node.type === 'VariableDeclarator';
}
