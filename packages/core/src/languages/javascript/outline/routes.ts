import type { CallExpression, Decorator, Node } from 'oxc-parser';
import { isFunction, pathOf, propertyOf, stringOf, stringsOf } from './names';
import type { Found, Place, Recogniser } from './places';

const VERB = /^(get|post|put|patch|delete|head|options|all)$/i;
const SERVER = /(app|routers?|routes|server|fastify|express|instance)$/i;
const SERVER_FACTORY = /^(express|(express\.)?Router|[fF]astify)$/;

/** The routes of Express, Fastify and NestJS. */
export const routes: Recogniser = (place) => {
  if (place.node.type === 'CallExpression') return registered(place.node, place);
  return place.node.type === 'Decorator' ? decorated(place.node, place.parent!) : [];
};

function registered({ callee, arguments: given }: CallExpression, place: Place): Found[] {
  if (callee.type !== 'MemberExpression' || callee.computed) return [];
  const method = pathOf(callee.property)!;
  const found = (verbs: readonly string[], paths: readonly string[], handler: Node | undefined) =>
    combined(verbs, paths, handler && pathOf(handler)).map((item) => ({
      ...item,
      start: callee.property.start,
    }));
  const [first] = given;
  if (method === 'route') {
    const url = propertyOf(first, 'url') ?? propertyOf(first, 'path');
    return found(stringsOf(propertyOf(first, 'method')), stringsOf(url), propertyOf(first, 'handler'));
  }
  if (!VERB.test(method) || !first) return [];
  const last = given.at(-1)!;
  const chained = chainedPath(callee.object);
  if (chained !== undefined) return found([method], [chained], last);
  // An HTTP client has the same methods, but is given data and not a handler.
  const serves = isFunction(last) || isServer(callee.object, place);
  const paths = stringsOf(first).filter((path) => /^[/*]/.test(path));
  return given.length > 1 && serves ? found([method], paths, propertyOf(last, 'handler') ?? last) : [];
}

/** The path of `router.route('/users').get(list).post(create)`. */
function chainedPath(receiver: Node): string | undefined {
  if (receiver.type !== 'CallExpression' || receiver.callee.type !== 'MemberExpression') return undefined;
  const method = pathOf(receiver.callee.property) ?? '';
  if (method === 'route') return stringOf(receiver.arguments[0]);
  return VERB.test(method) ? chainedPath(receiver.callee.object) : undefined;
}

/** By its name, or because a block around the call made it with one of the frameworks. */
function isServer(receiver: Node, place: Place): boolean {
  const name = pathOf(receiver)?.replace(/(\.(get|post|put|patch|delete|use))+$/, '') ?? '';
  if (SERVER.test(name)) return true;
  for (let outer = place.parent; outer; outer = outer.parent) {
    const statements: Node[] =
      outer.node.type === 'Program' || outer.node.type === 'BlockStatement' ? outer.node.body : [];
    const variable = statements
      .map((statement) => (statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement))
      .flatMap((statement) => (statement?.type === 'VariableDeclaration' ? statement.declarations : []))
      .find(({ id }) => pathOf(id) === name);
    if (variable) return !!variable.init && SERVER_FACTORY.test(pathOf(variable.init) ?? '');
  }
  return false;
}

function decorated(decorator: Decorator, method: Place): Found[] {
  const verb = pathOf(decorator.expression) ?? '';
  const owner = method.parent?.parent?.node;
  if (!VERB.test(verb) || method.node.type !== 'MethodDefinition' || !owner || !('decorators' in owner))
    return [];
  const controller = owner.decorators?.find(({ expression }) => pathOf(expression) === 'Controller');
  const paths = pathsOf(controller).flatMap((prefix) =>
    pathsOf(decorator).map((path) => `/${`${prefix}/${path}`.split('/').filter(Boolean).join('/')}`),
  );
  return combined([verb], paths, method.declares);
}

function pathsOf(decorator: Decorator | undefined): string[] {
  const [argument] = decorator?.expression.type === 'CallExpression' ? decorator.expression.arguments : [];
  const given = propertyOf(argument, 'path') ?? argument;
  const paths = stringsOf(given);
  const constant = given && pathOf(given);
  return paths.length > 0 ? paths : [constant ? `{${constant}}` : ''];
}

function combined(verbs: readonly string[], paths: readonly string[], handler: string | undefined): Found[] {
  return verbs.flatMap((verb) =>
    paths.map((path) => ({ kind: 'route', name: `${verb.toUpperCase()} ${path}`, signature: handler })),
  );
}
