import type { Node } from 'oxc-parser';
import { mentionComputed } from './mentions';
import { OWN_EXPORTS, type Use } from './model';
import { ANY } from './paths';
import type { Local, Scope } from './scope';
import { type FunctionNode, isFunction, returnedBy, takenNames, unwrap } from './syntax';
import { namesOf, type TypePlace } from './type-references';

/** The platform calls these on the object that a stream is made from, however that got there. */
const STREAM_METHODS = ['start', 'pull', 'cancel', 'write', 'close', 'abort', 'transform', 'flush', 'type'];

/** Turns the names in a unit's code into references, and follows the local variables that hold a module. */
export class Bindings {
  private readonly holders = new Set<Local>();
  /** The variables that are called with a receiver, and so may hold a method. */
  private readonly methods = new Set<Local>();
  private readonly assignments = new Set<Node>();
  private readonly parameters = new Map<Node, { request: number; holds: 'namespace' | 'loader' }>();
  /** What a mock's factory passes on, with the specifier that it mocks. */
  private readonly passedOn = new Map<Node, string>();
  private ownThis = 0;

  constructor(private readonly place: TypePlace) {}

  refer(name: string, path: readonly string[], use: Use, node: Node, scope: Scope): void {
    const { file, found, sealed } = this.place;
    const local = scope.find(name);
    if (local && use === 'call' && /^(call|apply|bind)$/.test(path[0] ?? '')) this.methods.add(local);
    if (local) local.uses.push({ node, use, path });
    else if (file.has(name)) found.refer(name, path, use, node, sealed);
    else if (name === 'exports' || (name === 'module' && (path[0] ?? 'exports') === 'exports')) {
      file.commonJs = true;
      found.refer(OWN_EXPORTS, name === 'module' ? path.slice(1) : path, use, node, sealed);
    } else if (name === 'Proxy') {
      // A handler's methods have the names of `Reflect`'s.
      for (const trap of Object.getOwnPropertyNames(Reflect)) found.names.add(trap);
    } else if (/^(Readable|Writable|Transform)Stream$/.test(name)) {
      for (const method of STREAM_METHODS) found.names.add(method);
    } else if (name === 'Reflect' && path[0] === 'get') {
      if (!file.knownKeys.has(node)) found.names.add(ANY);
    } else if (name === 'eval') {
      found.names.add(ANY);
      for (const each of [...file.declarations.keys(), ...file.imports.keys()])
        found.refer(each, [], 'value', node);
    }
  }

  /** JSX calls its factory, and a tag that does not start in lower case is a name. */
  referToTag(tag: Node, scope: Scope): void {
    const { file, found } = this.place;
    file.jsx = true;
    for (const name of file.jsxFactories) this.refer(name, [], 'value', tag, scope);
    const [root, ...path] = tag.type === 'JSXIdentifier' && /^[a-z]/.test(tag.name) ? [] : namesOf(tag);
    for (const name of path) found.names.add(name);
    if (root) this.refer(root, path, 'call', tag, scope);
  }

  /** A function that is called as `ops.inc()` gets its module's exports as `this`. */
  referToThis(path: readonly string[], use: Use, node: Node): void {
    const { file, found, owner, sealed } = this.place;
    const declared = file.constant(owner) ?? file.declarations.get(owner)?.nodes[0];
    if (this.ownThis > 1 || !declared || !isFunction(unwrap(declared))) return;
    if (file.commonJs || file.exports.has(path[0] ?? '')) found.refer(OWN_EXPORTS, path, use, node, sealed);
  }

  referToRequest(request: number, path: readonly string[], use: Use, node: Node): void {
    const { file, found, sealed } = this.place;
    // Whoever imports a mocked module already refers to the real exports, name by name.
    const passed = path.length === 0 && this.passedOn.get(node) === file.requestAt(request).specifier;
    const promised = /^(then|catch|finally)$/.test(path[0] ?? '');
    found.refer(request, promised ? [] : path, passed ? 'load' : promised ? 'value' : use, node, sealed);
  }

  hold(local: Local, request: number, assignment?: Node): void {
    local.requests.push(request);
    this.holders.add(local);
    if (assignment) this.assignments.add(assignment);
  }

  /** For a top-level `let` or `var` that is given a module: the variable is also read as an import. Says whether it is. */
  holdAtTopLevel(variable: Node, value: Node, request: number, scope: Scope): boolean {
    const { file } = this.place;
    if (variable.type !== 'Identifier' || scope.find(variable.name)) return false;
    if (file.declarations.get(variable.name)?.form !== 'variable') return false;
    const { specifier, style } = file.requestAt(request);
    if (style === 'import' && unwrap(value).type !== 'AwaitExpression') return false;
    const imported = file.imports.get(variable.name) ?? { to: request };
    file.imports.set(variable.name, imported);
    // The variable stands for the first module that it is given. Any other has to be followed as a value.
    const held = file.requestAt(Number(imported.to));
    return held.specifier === specifier && held.style === style;
  }

  /** For `import('x').then(callback)`. Says whether the callback's uses of the module can be followed. */
  expectNamespace(request: number, callback: Node): boolean {
    if (callback.type !== 'ArrowFunctionExpression') return false;
    const [parameter] = callback.params;
    if (parameter?.type === 'Identifier') this.parameters.set(callback, { request, holds: 'namespace' });
    else if (parameter) {
      const names = takenNames(parameter);
      for (const name of names ?? []) this.referToRequest(request, [name], 'value', parameter);
      return names !== undefined;
    }
    return true;
  }

  expectFactory(request: number, factory: Node | undefined): void {
    if (!factory || !isFunction(factory)) return;
    this.parameters.set(factory, { request, holds: 'loader' });
    for (const result of returnedBy(factory)) {
      const spread = result.type === 'ObjectExpression' ? result.properties : [];
      for (const each of [
        result,
        ...spread.flatMap((part) => (part.type === 'SpreadElement' ? part.argument : [])),
      ]) {
        const value = unwrap(each);
        const passed = value.type === 'AwaitExpression' ? unwrap(value.argument) : value;
        this.passedOn.set(passed, this.place.file.requestAt(request).specifier);
      }
    }
  }

  enter(node: FunctionNode, scope: Scope): void {
    if (node.type !== 'ArrowFunctionExpression') this.ownThis++;
    const expected = this.parameters.get(node);
    const [parameter] = node.params;
    if (!expected || !parameter) return;
    if (parameter.type !== 'Identifier') return this.referToRequest(expected.request, [], 'value', parameter);
    if (expected.holds === 'loader') scope.declare(parameter.name).loader = expected.request;
    else this.hold(scope.declare(parameter.name), expected.request);
  }

  leave(node: FunctionNode): void {
    if (node.type !== 'ArrowFunctionExpression') this.ownThis--;
  }

  finish(): void {
    for (const { node, scope } of [...this.methods].flatMap(({ sources }) => sources)) {
      const value = unwrap(node);
      if (value.type === 'MemberExpression' && value.computed)
        mentionComputed(this.place, value, true, scope);
    }
    for (const { requests, uses } of this.holders) {
      for (const { node, use, path } of uses.filter((each) => !this.assignments.has(each.node))) {
        for (const request of requests) this.referToRequest(request, path, use, node);
      }
    }
  }
}
