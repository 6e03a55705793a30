import type { CallExpression, Class, NewExpression, Node } from 'oxc-parser';
import type { File } from './file';
import { Findings, type Surroundings } from './findings';
import { recordHandovers, recordMethodCall } from './handovers';
import { recordComputedLoad, recordIo, recordPath, recordResource, requestOf } from './loads';
import {
  mentionBuiltText,
  mentionComputed,
  mentionKey,
  mentionProperty,
  mentionPropertyPath,
  mentionSpied,
  mentionText,
} from './mentions';
import { Bindings } from './bindings';
import type { Use } from './model';
import { buildsText, FOLDER, pathFunction, textOf } from './paths';
import { noteWrittenKey } from './reflection';
import { Scope } from './scope';
import { noteSigns, noteSignsInText, noteTaken } from './signs';
import { asserted, dottedName, eachChild, isDecorated, isErased, isFunction } from './syntax';
import { type FunctionNode, keyName, stringOf, takenNames, unwrap } from './syntax';
import { type TypePlace, walkType, withTypeParameters } from './type-references';

const TYPE_KEYS = /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeArguments|implements)$/;

/** Walks the code of one unit, keeping track of scopes, and records what it refers to. */
export class Walker implements TypePlace {
  readonly found: Findings;
  sealed = false;
  private scope = new Scope();
  private readonly bindings = new Bindings(this);
  private readonly afterwards: (() => void)[] = [];
  private annotations: Use = 'type';
  /** Inside an expression whose text has been recorded whole. */
  private inText = false;

  constructor(
    readonly file: File,
    readonly owner: string,
    private readonly surroundings: Surroundings,
  ) {
    this.found = new Findings(file);
  }

  walk(nodes: readonly Node[]): Findings {
    for (const node of nodes) this.visit(node);
    this.bindings.finish();
    for (const action of this.afterwards) action();
    return this.found;
  }

  private within(scope: Scope, action: () => void): void {
    const outer = this.scope;
    this.scope = scope;
    action();
    this.scope = outer;
  }

  private child(node: Node, key: string): void {
    if (TYPE_KEYS.test(key)) walkType(this, node, this.scope, this.annotations);
    else if (key !== 'label') this.visit(node);
  }

  private children(node: Node, ...skipped: string[]): void {
    eachChild(node, (child, key) => skipped.includes(key) || this.child(child, key));
  }

  /** `path` is the properties that are read from the node's value, and `use` is what is done with the last. */
  private visit(node: Node, use: Use = 'value', path: readonly string[] = []): void {
    if (this.surroundings.omit.has(node)) return;
    if (isErased(node)) return walkType(this, node, this.scope);
    if (isFunction(node)) return this.function(node);
    const inner = node.type === 'ChainExpression' ? node.expression : asserted(node);
    if (inner) {
      this.children(node, 'expression');
      return this.visit(inner, use, path);
    }
    if (!this.inText && buildsText(node, this.scope, this.file))
      return this.text(node, () => this.visit(node, use, path));
    noteSigns(this, node, this.scope);
    switch (node.type) {
      case 'Identifier':
        return this.bindings.refer(node.name, path, use, node, this.scope);
      case 'ThisExpression':
        return this.bindings.referToThis(path, use, node);
      case 'Literal':
        if ('regex' in node && node.value === null) this.file.invalidPatterns.push(node.regex.pattern);
        return typeof node.value === 'string' ? mentionText(this, node.value) : undefined;
      case 'TemplateElement':
        return mentionText(this, node.value.raw);
      case 'MemberExpression': {
        const name = keyName(node.property, node.computed);
        if (name !== undefined) {
          if (!this.file.knownKeys.has(node.object)) mentionProperty(this, name);
          return this.visit(node.object, use, [name, ...path]);
        }
        mentionComputed(this, node, use === 'call' && !/^\d+$/.test(path[0] ?? ''), this.scope);
        return this.children(node);
      }
      case 'AwaitExpression':
        return this.visit(node.argument, use, this.requestIn(node) === undefined ? [] : path);
      case 'ImportExpression':
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node, use, path);
      case 'TaggedTemplateExpression':
        this.visit(node.tag, 'call');
        return this.children(node, 'tag');
      case 'ExpressionStatement': {
        const { expression } = node;
        const assigns = expression.type === 'AssignmentExpression';
        if (assigns && /^(ObjectPattern|Identifier)$/.test(expression.left.type))
          return this.assign(expression.left, expression.right, false);
        return this.visit(expression, this.requestIn(expression) === undefined ? 'value' : 'load');
      }
      case 'VariableDeclarator':
        return this.assign(node.id, node.init, true);
      case 'AssignmentExpression':
        // Its value is used, as in `return (cached ??= require('x'))`, so a module that it holds escapes.
        if (node.left.type === 'Identifier')
          this.scope.find(node.left.name)?.sources.push({ node: node.right, scope: this.scope });
        mentionSpied(this, node.right);
        return this.children(node);
      case 'ClassDeclaration':
      case 'ClassExpression':
        return this.class(node);
      case 'Property':
      case 'PropertyDefinition':
      case 'AccessorProperty':
      case 'MethodDefinition':
      case 'TSEnumMember': {
        const key = node.type === 'TSEnumMember' ? node.id : node.key;
        const name = keyName(key, node.computed);
        if (name === undefined) this.visit(key);
        else if (node.type === 'Property' || node.type === 'TSEnumMember') mentionKey(this, name, node);
        if (name !== undefined && node.type === 'Property') recordResource(this, name, node.value);
        return this.children(node, 'key', 'id');
      }
      case 'JSXOpeningElement':
      case 'JSXOpeningFragment':
        this.bindings.referToTag(node.type === 'JSXOpeningElement' ? node.name : node, this.scope);
        return this.children(node, 'name');
      case 'TSQualifiedName':
        return this.visit(node.left, use, [node.right.name, ...path]);
      case 'MetaProperty':
      case 'JSXClosingElement':
        return;
      default:
        return this.block(node);
    }
  }

  private block(node: Node): void {
    // These two are evaluated outside the scope that their statement opens.
    const outside = node.type === 'SwitchStatement' ? node.discriminant : 'right' in node && node.right;
    if (outside) this.visit(outside);
    // It lists properties, as `Object.keys` does.
    if (node.type === 'ForInStatement') this.found.names.add('keys');
    this.within(this.scope.openedBy(node), () => this.children(node, 'id', 'discriminant', 'right'));
  }

  private text(node: Node, visitParts: () => void): void {
    const text = textOf(node, this.scope, this.file);
    recordPath(this, node, text);
    noteSignsInText(this, node, text);
    if (node.type !== 'Literal') mentionBuiltText(this, text);
    this.asText(true, visitParts);
  }

  private asText(inText: boolean, action: () => void): void {
    const before = this.inText;
    this.inText = inText;
    action();
    this.inText = before;
  }

  private requestIn(wrapped: Node): number | undefined {
    const node = unwrap(wrapped);
    return requestOf(this, node.type === 'AwaitExpression' ? unwrap(node.argument) : node, this.scope);
  }

  private assign(pattern: Node, value: Node | null, declares: boolean): void {
    const request = value ? this.requestIn(value) : undefined;
    if (value && request !== undefined && this.bindings.holdAtTopLevel(pattern, value, request, this.scope))
      return this.visit(value, 'load');
    if (declares) this.pattern(pattern);
    else this.visit(pattern);
    if (!value) return;
    const local = pattern.type === 'Identifier' ? this.scope.find(pattern.name) : undefined;
    mentionSpied(this, value);
    local?.sources.push({ node: value, scope: this.scope });
    if (local && request !== undefined) {
      this.bindings.hold(local, request, declares ? undefined : pattern);
      return this.visit(value, 'load');
    }
    const taken = request !== undefined || dottedName(value) ? takenNames(pattern) : undefined;
    if (taken?.length) return taken.forEach((name) => this.visit(value, 'value', [name]));
    // A constant's uses record its path, each with what they add to it.
    const constant = local
      ? local.constant === value
      : !this.surroundings.exported && this.file.constant(this.owner) === value;
    this.asText(this.inText || (constant && textOf(value, this.scope, this.file).startsWith(FOLDER)), () =>
      this.visit(value),
    );
  }

  /** Visits what a declaration's pattern evaluates, and not the names that it binds. */
  private pattern(node: Node): void {
    if (node.type === 'Property') {
      const name = keyName(node.key, node.computed);
      if (name === undefined) this.visit(node.key);
      noteTaken(this, name);
      mentionProperty(this, name ?? textOf(node.key, this.scope, this.file));
      return this.pattern(node.value);
    }
    eachChild(node, (child, key) =>
      key === 'right' || key === 'decorators' || TYPE_KEYS.test(key)
        ? this.child(child, key)
        : this.pattern(child),
    );
  }

  private function(node: FunctionNode): void {
    const scope = new Scope(withTypeParameters(node, this.scope));
    if (node.type === 'FunctionExpression' && node.id) scope.declare(node.id.name);
    for (const parameter of node.params) scope.declarePattern(parameter);
    const { sealed, annotations } = this;
    this.bindings.enter(node, scope);
    this.within(scope, () =>
      this.asText(false, () => {
        for (const parameter of node.params) this.pattern(parameter);
        this.children(node, 'id', 'params', 'body');
        this.sealed ||= Boolean(node.returnType);
        this.annotations = 'type';
        const { body } = node;
        if (body) this.within(new Scope(scope).declareHoisted(body), () => this.visit(body));
      }),
    );
    Object.assign(this, { sealed, annotations });
    this.bindings.leave(node);
  }

  private class(node: Class): void {
    const scope = new Scope(withTypeParameters(node, this.scope));
    if (node.type === 'ClassExpression' && node.id) scope.declare(node.id.name);
    this.within(scope, () => {
      if (node.superClass) this.visit(node.superClass, 'extends');
      this.children(node, 'id', 'superClass', 'body');
      const { annotations } = this;
      for (const member of node.body.body) {
        const decorated =
          isDecorated(member) || ('kind' in member && member.kind === 'constructor' && isDecorated(node));
        this.annotations = decorated ? 'metadata' : 'type';
        this.visit(member);
      }
      this.annotations = annotations;
    });
  }

  private call(
    node: CallExpression | NewExpression | Extract<Node, { type: 'ImportExpression' }>,
    use: Use,
    path: readonly string[],
  ): void {
    const { scope } = this;
    const request = requestOf(this, node, scope);
    if (request !== undefined) {
      this.bindings.referToRequest(request, path, use, node);
      if (node.type === 'ImportExpression') return this.asText(true, () => this.children(node));
      const [specifier, ...rest] = node.arguments;
      this.bindings.expectFactory(request, rest[0]);
      if (specifier && specifier.type !== 'ImportExpression') this.asText(true, () => this.visit(specifier));
      for (const argument of rest) this.visit(argument);
      return this.children(node, 'arguments');
    }
    if (recordComputedLoad(this, node, scope) || node.type === 'ImportExpression') {
      return this.asText(true, () => this.children(node));
    }
    noteWrittenKey(this.file, node);
    mentionPropertyPath(this, node, scope);
    const callee = unwrap(node.callee);
    const method = callee.type === 'MemberExpression' ? keyName(callee.property, callee.computed) : undefined;
    const [first, second] = node.arguments;
    if (callee.type === 'MemberExpression' && method !== undefined) {
      this.afterwards.push(() => recordMethodCall(this, callee, method, scope, this.surroundings.fields));
      const awaited = method === 'then' ? requestOf(this, unwrap(callee.object), scope) : undefined;
      if (awaited !== undefined && first && this.bindings.expectNamespace(awaited, first)) {
        this.visit(callee.object, 'load');
        return this.children(node, 'callee');
      }
    }
    const spied = method === 'spyOn' ? stringOf(second) : undefined;
    const builtIn = this.inText && pathFunction(node, this.file) !== undefined;
    this.asText(builtIn, () => {
      this.visit(
        node.callee,
        recordIo(this, node, scope) ? 'io' : node.type === 'NewExpression' ? 'new' : 'call',
      );
      // A spy calls its method only when other code does, which mentions the name.
      if (spied && first) this.visit(first, 'value', [spied]);
      else for (const argument of node.arguments) this.visit(argument);
    });
    this.children(node, 'callee', 'arguments');
    if (first) this.afterwards.push(() => recordHandovers(this, node.callee, node.arguments, scope));
  }
}
