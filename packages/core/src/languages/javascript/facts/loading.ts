import type { CallExpression, Class, NewExpression, Node } from 'oxc-parser';
import { type Declaration, type File, target } from './file';
import { fingerprint } from './fingerprint';
import { isEnumArithmetic, isFlat, isInertBuiltIn, isSafeLiteral } from './inert';
import { CALLEE, type Check, type LoadCall, type Loading, type LoadInput, type Target } from './model';
import { annotatedTarget, localAt } from './locals';
import type { Scope } from './scope';
import { chainOf, dottedName, isErased, isFunction, keyName, onlyDefines, unwrap } from './syntax';

const SAFE_GLOBAL =
  /^(undefined|NaN|Infinity|Error|TypeError|RangeError|Object|Array|String|Boolean|Map|Set|__dirname|__filename|(Math|Number|Symbol)(\.\w+)?|process\.env\.\w+)$/;
const LOADS_CODE = /^(require|eval$|\w+\.(require|import)(Actual|Mock)$)/;
const OWN_EXPORT = /^(module\.)?exports(\.|$)/;
const CALLED_BY_CONVERSION = /^(toString|valueOf|toJSON|then)$/;

/**
 * Describes the evaluation of a declaration, or of an expression that has the local names of `scope`.
 * Syntax that is not known here may do anything.
 */
export function describeLoading(
  file: File,
  declaration: Pick<Declaration, 'nodes' | 'form'>,
  scope?: Scope,
): Loading | undefined {
  let runs = undefined as Loading['runs'];
  let accessors = false as boolean;
  let readsEnvironment = false as boolean;
  let closures = 0;
  const reads: Target[] = [];
  const guards: Target[] = [];
  const checks: Check[] = [];
  const calls: LoadCall[] = [];
  const effect = (): void => void (runs ??= 'effect');

  function read(node: Node, need?: Check['need'], extra: string[] = []): void {
    const { root, path } = chainOf(node);
    if (root.type !== 'Identifier') {
      if (path.length > 0 || (need && !isSafeLiteral(root, need))) effect();
      if (need === 'iterate' && root.type !== 'ArrayExpression') runs = 'whole';
      if (root.type !== 'MemberExpression') return evaluate(root);
      effect();
      evaluate(root.object);
      return evaluate(root.property);
    }
    if (scope?.find(root.name)) return effect();
    // The module's own exports are followed only through the whole unit.
    if (!file.has(root.name) && OWN_EXPORT.test(dottedName(node))) runs = 'whole';
    readsEnvironment ||= root.name === 'process';
    // A variable that is not set cannot be taken apart.
    const mayThrow = need === 'iterate' || (need === 'read' && root.name === 'process');
    if (!file.has(root.name)) return SAFE_GLOBAL.test(dottedName(node)) && !mayThrow ? undefined : effect();
    // It is read before it is declared, or before it is declared again or given a property.
    const declared = file.declarations.get(root.name)?.nodes ?? [];
    if (
      declared.some((each) => each.type !== 'FunctionDeclaration' && !isErased(each) && each.end > node.start)
    )
      effect();
    reads.push(target(root.name, path));
    if (need || path.length > 0)
      checks.push({ ...target(root.name, [...path, ...extra]), need: need ?? 'read' });
  }

  function input(index: number, evaluateIt: () => void): LoadInput[] {
    const before = { reads: reads.length, closures };
    evaluateIt();
    const targets = reads.slice(before.reads);
    if (closures > before.closures) return [{ index, targets, closures: true }];
    return targets.length > 0 ? [{ index, targets }] : [];
  }

  function invoke(callee: Node, inputs: LoadInput[], decorator?: true): void {
    effect();
    const methods: string[] = [];
    let start = unwrap(callee);
    let depth = 0;
    for (let chain = chainOf(start); chain.root.type === 'CallExpression'; chain = chainOf(start), depth++) {
      methods.unshift(...chain.path);
      start = chain.root.callee;
    }
    const local = localAt(start, scope);
    const found = local ? undefined : file.targetOf(start);
    if (LOADS_CODE.test(dottedName(start))) runs = 'whole';
    if (depth > 0 || !found) inputs.push(...input(CALLEE, () => evaluate(callee)));
    else reads.push(found);
    const form = depth === 0 ? 'direct' : depth === 1 && methods.length === 0 ? 'curried' : 'chained';
    const annotated = local && annotatedTarget(file, local);
    if (annotated) methods.unshift(...chainOf(start).path);
    const named = methods.length > 0 ? methods : undefined;
    calls.push({ callee: found, annotated, form, inputs, decorator, methods: named });
  }

  function call(node: CallExpression | NewExpression): void {
    if (!localAt(node.callee, scope) && isInertBuiltIn(file, node)) return node.arguments.forEach(evaluate);
    const spreads = node.arguments.some((each) => each.type === 'SpreadElement');
    invoke(
      node.callee,
      node.arguments.flatMap((each, index) =>
        input(spreads ? Number.MAX_SAFE_INTEGER : index, () => evaluate(each)),
      ),
    );
  }

  function decorate(node: Node): void {
    for (const { expression } of ('decorators' in node && node.decorators) || []) {
      closures++;
      invoke(
        expression,
        [0, 1, 2].map((index) => ({ index, targets: [], closures: true })),
        true,
      );
    }
    if (node.type === 'TSParameterProperty') decorate(node.parameter);
  }

  function defineClass(node: Class): void {
    closures++;
    if (node.superClass) read(node.superClass, 'extend');
    decorate(node);
    for (const member of node.body.body) {
      if (member.type === 'StaticBlock') runs = 'whole';
      if (member.type === 'StaticBlock' || member.type === 'TSIndexSignature' || isErased(member)) continue;
      decorate(member);
      if (member.computed) read(member.key, 'convert');
      if (member.type !== 'MethodDefinition') {
        if (member.static && member.value) evaluate(member.value);
        continue;
      }
      member.value.params.forEach(decorate);
      accessors ||= member.static && (member.kind !== 'method' || isCalledByConversion(member));
    }
  }

  function branch(condition: Node, branches: readonly Node[]): void {
    const before = { checks: checks.length, reads: reads.length };
    evaluate(condition);
    const deciding = reads.slice(before.reads);
    branches.forEach(evaluate);
    const guarded = reads.slice(before.reads + deciding.length);
    if (guarded.some(({ to }) => file.imports.has(String(to)))) guards.push(...deciding);
    // Whether a branch's effects happen depends on values that no check covers.
    if (checks.length > before.checks) effect();
  }

  function evaluate(wrapped: Node | null): void {
    if (!wrapped || isErased(wrapped)) return;
    const node = unwrap(wrapped);
    if (isFunction(node)) return void closures++;
    switch (node.type) {
      case 'Literal':
      case 'MetaProperty':
        return;
      case 'Identifier':
      case 'MemberExpression':
        return read(node);
      case 'VariableDeclarator':
        if (node.id.type === 'Identifier') return evaluate(node.init);
        if (node.id.type !== 'ObjectPattern' || !isFlat(node.id)) runs = 'whole';
        return node.init ? read(node.init, 'read', ['']) : undefined;
      case 'AssignmentExpression':
        if (!declaration.nodes.includes(node)) break;
        if (!/\.(prototype\.\w+|displayName|defaultProps|propTypes)$/.test(dottedName(node.left))) effect();
        accessors ||= CALLED_BY_CONVERSION.test(chainOf(node.left).path.at(-1) ?? '');
        return evaluate(node.right);
      case 'ClassDeclaration':
      case 'ClassExpression':
        return defineClass(node);
      case 'TSModuleDeclaration':
        if (!onlyDefines(node)) break;
        return void closures++;
      case 'TSEnumDeclaration':
        return node.body.members.forEach(({ initializer }) => {
          if (initializer && !isEnumArithmetic(initializer, file)) read(initializer, 'convert');
        });
      case 'TemplateLiteral':
        return node.expressions.forEach((each) => read(each, 'convert'));
      case 'BinaryExpression':
        if (node.operator === 'in' || node.operator === 'instanceof') effect();
        return [node.left, node.right].forEach((each) => read(each, 'convert'));
      case 'UnaryExpression':
        if (node.operator === 'delete') break;
        if (
          node.operator === 'typeof' &&
          node.argument.type === 'Identifier' &&
          !file.has(node.argument.name)
        )
          return;
        return read(node.argument, /^[-+~]$/.test(node.operator) ? 'convert' : undefined);
      case 'LogicalExpression':
        return branch(node.left, [node.right]);
      case 'ConditionalExpression':
        return branch(node.test, [node.consequent, node.alternate]);
      case 'ArrayExpression':
        return node.elements.forEach(evaluate);
      case 'SpreadElement':
        return read(node.argument, 'iterate');
      case 'ObjectExpression':
        for (const each of node.properties) {
          if (each.type === 'SpreadElement') read(each.argument, 'read', ['']);
          else {
            if (each.computed) read(each.key, 'convert');
            accessors ||= each.kind !== 'init' || isCalledByConversion(each);
            evaluate(each.value);
          }
        }
        return;
      case 'CallExpression':
      case 'NewExpression':
        return call(node);
      case 'TaggedTemplateExpression':
        return invoke(
          node.tag,
          input(1, () => node.quasi.expressions.forEach(evaluate)),
        );
    }
    runs = 'whole';
  }

  if (declaration.form !== 'statement') declaration.nodes.forEach(evaluate);
  else if (!declaration.nodes.every(isErased)) runs = 'whole';
  if (accessors && (runs || checks.length > 0)) runs = 'whole';
  if (!runs && declaration.nodes.every((node) => isFunction(node) || isErased(node))) return undefined;
  const print = fingerprint(declaration.nodes, 'loading');
  if (runs === 'whole') return { print, runs, calls: calls.filter((each) => each.decorator) };
  return {
    print,
    runs,
    ...(accessors && { accessors }),
    ...(readsEnvironment && { readsEnvironment }),
    ...(reads.length > 0 && { reads: unique(reads) }),
    ...(guards.length > 0 && { guards: unique(guards) }),
    ...(checks.length > 0 && { checks: unique(checks) }),
    ...(calls.length > 0 && { calls: calls.map(compact) }),
  };
}

function compact(call: LoadCall): LoadCall {
  return { ...call, inputs: call.inputs.map((each) => ({ ...each, targets: unique(each.targets) })) };
}

function unique<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

function isCalledByConversion({ key, computed }: { key: Node; computed: boolean }): boolean {
  const name = keyName(key, computed);
  return name === undefined
    ? dottedName(key).startsWith('Symbol.')
    : CALLED_BY_CONVERSION.test(name) || name === '__proto__';
}
