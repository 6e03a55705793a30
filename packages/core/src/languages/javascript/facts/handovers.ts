import type { MemberExpression, Node } from 'oxc-parser';
import { target } from './file';
import type { Place } from './findings';
import type { MethodCall, Target } from './model';
import type { Local, Scope } from './scope';
import { chainOf, dottedName, eachChild, unwrap } from './syntax';

/** Globals and test functions that call no method by a name of their own choosing. */
const HARMLESS =
  /^(expect\w*|assert\w*|describe|it|test|vi|jest|console|JSON|Object|Array|Promise|Math|String|Number|Boolean|(Weak)?(Map|Set)|\w*Error|require|super)$/;
const CONTAINERS =
  /^(ArrayExpression|ObjectExpression|SpreadElement|ConditionalExpression|LogicalExpression|AwaitExpression)$/;

/** The top-level names that a value may have come from: `Foo` for `new Foo()`, `make` for `make()`. */
function originsOf(place: Place, value: Node, start: Scope, globals = false): (Target | undefined)[] {
  const found: (Target | undefined)[] = [];
  const seen = new Set<Local>();
  const follow = (wrapped: Node, scope: Scope): void => {
    const { root, path } = chainOf(wrapped);
    // `inject(Service)` gives an instance of its argument.
    const injects = root.type === 'CallExpression' && /(^|\.)inject$/.test(dottedName(root.callee));
    if (injects && root.arguments[0] && path.length === 0 && !globals) follow(root.arguments[0], scope);
    if (root.type === 'CallExpression' || root.type === 'NewExpression') return follow(root.callee, scope);
    if (root.type === 'Property') return follow(root.value, scope);
    if (CONTAINERS.test(root.type)) return eachChild(root, (child) => follow(child, scope));
    if (root.type === 'ThisExpression' && path.length === 0 && !globals) found.push(target(place.owner));
    if (root.type !== 'Identifier') return;
    const local = scope.find(root.name);
    if (!local) {
      if (globals && path[0] === 'addSnapshotSerializer') return void found.push(undefined);
      if (globals && HARMLESS.test(root.name)) return;
      if (place.file.has(root.name)) found.push(target(root.name, path));
      else if (globals) found.push(undefined);
    } else if (!seen.has(local) && (globals || path.length === 0)) {
      seen.add(local);
      for (const source of local.sources) follow(source.node, source.scope);
    }
  };
  follow(value, start);
  return found;
}

/** Records the values that a call may hand to code outside the workspace. Run it after the walk has seen every assignment. */
export function recordHandovers(place: Place, callee: Node, values: readonly Node[], scope: Scope): void {
  const { file } = place;
  const callees = originsOf(place, callee, scope, true).filter((each) => {
    const constant = each && file.constant(String(each.to));
    return (
      !each || file.imports.has(String(each.to)) || (constant && /^(Call|New)/.test(unwrap(constant).type))
    );
  });
  if (callees.length === 0) return;
  for (const value of values.flatMap((each) => originsOf(place, each, scope))) {
    for (const each of callees) if (value) place.found.handOver(value, each);
  }
}

/** Records a call of a property, unless it is a reference with a path. */
export function recordMethodCall(
  place: Place,
  callee: MemberExpression,
  method: string,
  scope: Scope,
  fields: ReadonlyMap<string, Node>,
): void {
  const { root, path } = chainOf(callee);
  const isOuter = root.type === 'Identifier' && !scope.find(root.name);
  if (isOuter && place.file.has(root.name)) return;
  const receiver = isOuter && path.length === 1 ? 'global' : receiverOf(place, callee.object, scope, fields);
  place.found.callMethod(method, receiver, callee.property);
}

/** The class that a method's receiver evidently is, from `new`, `inject` or an annotation. */
export function receiverOf(
  place: Place,
  wrapped: Node,
  scope: Scope,
  fields: ReadonlyMap<string, Node>,
): MethodCall['receiver'] {
  const { root, path } = chainOf(wrapped);
  if (path.length === 0 && root.type === 'ThisExpression') return 'this';
  if (path.length === 0 && root.type === 'Super') return 'super';
  const local = path.length === 0 && root.type === 'Identifier' ? scope.find(root.name) : undefined;
  const [property = ''] = path;
  const field = path.length === 1 && root.type === 'ThisExpression' ? fields.get(property) : undefined;
  const evidence =
    local?.annotation ?? local?.sources[0]?.node ?? field ?? (path.length === 0 ? root : undefined);
  const node = evidence && unwrap(evidence);
  let name: Node | undefined;
  if (node?.type === 'NewExpression') name = node.callee;
  if (node?.type === 'CallExpression' && /(^|\.)inject$/.test(dottedName(node.callee)))
    name = node.arguments[0];
  if (node?.type === 'TSTypeAnnotation' && node.typeAnnotation.type === 'TSTypeReference') {
    name = node.typeAnnotation.typeName;
  }
  const found = name && place.file.targetOf(name);
  return found && !scope.find(String(found.to)) && !scope.find(` ${found.to}`) ? found : undefined;
}
