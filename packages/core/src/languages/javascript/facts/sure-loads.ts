import type { Node } from 'oxc-parser';
import type { File } from './file';
import { dottedName, eachChild, isFunction, unwrap } from './syntax';

/** A runner calls the functions that it is given through these, unless some test of the file is singled out. */
const ALWAYS_CALLS = /^(test|it|describe|beforeAll|beforeEach)$/;
const SINGLES_OUT = /\.only\b|\bf(it|describe)\s*[(.]/;
/** Syntax that evaluates all its parts. */
const STRAIGHT =
  /^(Program|BlockStatement|ExpressionStatement|ReturnStatement|ExportNamedDeclaration|Variable\w+|(Await|Member|Call|Object|Array|Import|TS\w+)Expression|Property|SpreadElement)$/;
const MAY_LEAVE = /^(If|Switch|Try|While|DoWhile|For\w*|Labeled|Return)Statement$/;
const HOISTED_MOCK = /^(jest|vi|vitest)\.mock$/;

/** Marks the lazy requests that are sure to be made, and the mocks that keep the real module from loading. */
export function markSureLoads(file: File, text: string): void {
  if (!file.requests.some(({ loads }) => loads === 'lazily')) return;
  const byOffset = new Map(file.requestOffsets.map((offset, index) => [offset, file.requests[index]]));
  const runsAllTests = !SINGLES_OUT.test(text);

  const visit = (node: Node, inCallback: boolean): void => {
    if (node.type === 'AssignmentExpression' && node.operator === '=') return visit(node.right, inCallback);
    if (node.type === 'BlockStatement') {
      const exit = node.body.findIndex(({ type }) => MAY_LEAVE.test(type));
      const reached = exit < 0 ? node.body : node.body.slice(0, exit + 1);
      return reached.forEach((statement) => visit(statement, inCallback));
    }
    if (!STRAIGHT.test(node.type)) return;
    // An import that nothing waits for may fail after the test has passed.
    const awaited = node.type === 'AwaitExpression' ? unwrap(node.argument) : undefined;
    if (awaited?.type === 'ImportExpression') markSure(awaited.source);
    if (node.type === 'CallExpression') visitCall(dottedName(node.callee), node.arguments, inCallback);
    eachChild(node, (child) => visit(child, inCallback));
  };

  const visitCall = (callee: string, [first, second]: readonly Node[], inCallback: boolean): void => {
    if (!first) return;
    if (callee === 'require') markSure(first);
    if (HOISTED_MOCK.test(callee) && !inCallback && second && isFunction(second)) {
      const request = byOffset.get((first.type === 'ImportExpression' ? first.source : first).start);
      if (request && second.params.length === 0) request.replaces = true;
      if (request && second.body && readsOwnName(file, second.body)) request.fragile = true;
    }
    const callback = [first, second].find((argument) => argument && isFunction(argument));
    if (runsAllTests && ALWAYS_CALLS.test(callee) && callback && isFunction(callback) && callback.body)
      visit(callback.body, true);
  };

  const markSure = (source: Node): void => {
    const request = byOffset.get(source.start);
    if (request?.loads === 'lazily' && !request.computed) request.sure = true;
  };

  visit(file.source.program, false);
}

/** Whether code names one of the file's declarations, other than in a function that it only makes. */
function readsOwnName(file: File, node: Node): boolean {
  if (node.type === 'Identifier') return file.declarations.has(node.name);
  let found = false;
  if (!isFunction(node)) eachChild(node, (child) => (found ||= readsOwnName(file, child)));
  return found;
}
