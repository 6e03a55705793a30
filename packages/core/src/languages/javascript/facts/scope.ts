import type { Node } from 'oxc-parser';
import type { Use } from './model';
import { boundNames, eachChild, isErased, isFunction } from './syntax';

export interface Local {
  readonly scope: Scope;
  /** The initialiser of a constant. */
  constant?: Node | undefined;
  annotation?: Node | undefined;
  /** What is assigned to it anywhere. */
  readonly sources: { readonly node: Node; readonly scope: Scope }[];
  /** The requests whose namespace it may hold. */
  readonly requests: number[];
  readonly uses: LocalUse[];
  /** For the parameter of a mock's factory: the request that calling it loads. */
  loader?: number;
}

export interface LocalUse {
  readonly node: Node;
  readonly use: Use;
  readonly path: readonly string[];
}

/** The names that are declared below the top level. Types are stored with a leading space. */
export class Scope {
  private readonly locals = new Map<string, Local>();

  constructor(private readonly parent?: Scope) {}

  find(name: string): Local | undefined {
    return this.locals.get(name) ?? this.parent?.find(name);
  }

  declare(name: string): Local {
    const local = this.locals.get(name) ?? { scope: this, sources: [], requests: [], uses: [] };
    this.locals.set(name, local);
    return local;
  }

  declarePattern(pattern: Node, constant?: Node | null): this {
    const plain = pattern.type === 'TSParameterProperty' ? pattern.parameter : pattern;
    for (const name of boundNames(plain)) {
      const local = this.declare(name);
      if (plain.type !== 'Identifier') continue;
      local.constant = constant ?? undefined;
      local.annotation = (plain.typeAnnotation as Node | null | undefined) ?? undefined;
    }
    return this;
  }

  /** The scope of a node's children. */
  openedBy(node: Node): Scope {
    switch (node.type) {
      case 'BlockStatement':
      case 'StaticBlock':
      case 'TSModuleBlock':
        return new Scope(this).declareBlock(node.body);
      case 'ForStatement':
        return new Scope(this).declareBlock([node.init]);
      case 'ForInStatement':
      case 'ForOfStatement':
        return new Scope(this).declareBlock([node.left]);
      case 'SwitchStatement':
        return new Scope(this).declareBlock(node.cases.flatMap((each) => each.consequent));
      case 'CatchClause':
        return node.param ? new Scope(this).declarePattern(node.param) : this;
      default:
        return this;
    }
  }

  /** Declares what belongs to a block. */
  declareBlock(statements: readonly (Node | null)[]): this {
    for (const statement of statements) {
      const node = statement?.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
      if (node?.type === 'VariableDeclaration' && node.kind !== 'var' && !node.declare) {
        for (const { id, init } of node.declarations)
          this.declarePattern(id, node.kind === 'const' ? init : null);
      } else if (node && 'id' in node && node.id?.type === 'Identifier') {
        if (!isErased(node)) this.declare(node.id.name);
        if (node.type !== 'FunctionDeclaration') this.declare(` ${node.id.name}`);
      }
    }
    return this;
  }

  /** Declares each `var` in a function's body, however deep. */
  declareHoisted(node: Node): this {
    if (node.type === 'VariableDeclaration') {
      if (node.kind === 'var' && !node.declare)
        for (const { id } of node.declarations) this.declarePattern(id);
    } else if (!isFunction(node) && /Statement$|^(SwitchCase|CatchClause|StaticBlock)$/.test(node.type)) {
      eachChild(node, (child) => this.declareHoisted(child));
    }
    return this;
  }
}
