import type { CallExpression, NewExpression, Node } from 'oxc-parser';
import type { File } from './file';
import { dottedName, eachChild, type FunctionNode, isFunction, unwrap } from './syntax';

/** What a function runs after one of these depends on its arguments, or waits until the module has loaded. */
const BRANCH = /^(If|Switch|For|ForIn|ForOf|While|DoWhile)Statement$|^(Conditional|Logical|Await)Expression$/;

/** The indexes of the `require` calls and awaited imports that are evaluated while the module loads. */
export function loadTimeRequests(file: File): number[] {
  const { program, instanceScripts = [] } = file.source;
  if (!file.requests.some(({ loads }) => loads === 'lazily')) return [];
  const offsets = new Set<number>();
  const entered = new Set<Node>();

  const noteRequire = ({ callee, arguments: [first] }: CallExpression | NewExpression): void => {
    const isLookup = dottedName(callee).endsWith('.resolve');
    if (first && !isLookup) offsets.add(unwrap(first).start);
  };

  /** Follows a function of this file as far as every call of it goes. Says whether the code after `node` runs too. */
  const straightThrough = (node: Node): boolean => {
    if (BRANCH.test(node.type)) return false;
    if (isDeferred(node)) return true;
    if (node.type === 'CallExpression') noteRequire(node);
    let goesOn = true;
    eachChild(node, (child) => (goesOn &&= straightThrough(child)));
    return goesOn;
  };

  const enter = (callee: Node): void => {
    const isImmediate = isFunction(callee) && !callee.async;
    const called = callee.type === 'Identifier' ? declaredFunction(file, callee.name) : callee;
    if (!called || !isFunction(called) || called.generator || !called.body || entered.has(called)) return;
    entered.add(called);
    if (isImmediate) visit(called.body);
    else straightThrough(called.body);
  };

  const visit = (node: Node): void => {
    if (node.type === 'PropertyDefinition' && node.computed) visit(node.key);
    if (isDeferred(node)) return;
    if (node.type === 'IfStatement' && isMainGuard(node.test)) return;
    if (node.type === 'AwaitExpression') {
      const awaited = unwrap(node.argument);
      if (awaited.type === 'ImportExpression') offsets.add(awaited.source.start);
    } else if (node.type === 'CallExpression' || node.type === 'NewExpression') {
      noteRequire(node);
      const callee = unwrap(node.callee);
      const isIndirect = callee.type === 'MemberExpression' && isCallOrApply(callee.property);
      enter(isIndirect ? unwrap(callee.object) : callee);
    }
    eachChild(node, visit);
  };

  for (const statement of program.body) {
    const isPerInstance = instanceScripts.some(
      ([from, to]) => from <= statement.start && statement.start < to,
    );
    if (!isPerInstance) visit(statement);
  }
  return file.requests.flatMap(({ loads, call }, index) =>
    loads === 'lazily' && !call && offsets.has(file.requestOffsets[index] ?? -1) ? [index] : [],
  );
}

/** A function waits for a call, and a field that is not static for an instance. */
function isDeferred(node: Node): boolean {
  const isField = node.type === 'PropertyDefinition' || node.type === 'AccessorProperty';
  return isFunction(node) || (isField && !node.static);
}

function isCallOrApply(property: Node): boolean {
  return property.type === 'Identifier' && /^(call|apply)$/.test(property.name);
}

/** `require.main === module` is false whenever another module loads this one. */
function isMainGuard(test: Node): boolean {
  if (test.type !== 'BinaryExpression') return dottedName(test) === 'import.meta.main';
  return test.operator.startsWith('==') && [test.left, test.right].map(dottedName).includes('require.main');
}

function declaredFunction(file: File, name: string): FunctionNode | undefined {
  const declared = file.constant(name) ?? file.declarations.get(name)?.nodes.at(-1);
  const value = declared && unwrap(declared);
  return value && isFunction(value) ? value : undefined;
}
