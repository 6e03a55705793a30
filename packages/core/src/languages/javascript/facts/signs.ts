import type { Node } from 'oxc-parser';
import { holdsLocalAddress } from '../io-modules';
import type { Place } from './findings';
import { ANY, FOLDER } from './paths';
import type { Scope } from './scope';
import { dottedName, eachChild, keyName, stringOf, unwrap } from './syntax';

// Signs are small things in the code that say nothing alone, and that give a doubt somewhere to go.

const CONNECTING_GLOBAL =
  /^((globalThis|window|self|global)\.)?(fetch|WebSocket|EventSource|XMLHttpRequest)$/;
const OUTSIDE_VALUE = /^(process\.(env|argv)|import\.meta\.env)$/;
/** Variables that are switches, and hold neither a path nor an address. */
const SWITCH = /^(NODE_ENV|CI|DEBUG|TZ|MODE|DEV|PROD|SSR|(NO|FORCE)_COLOR|(JEST|VITEST)_\w+_ID)$/;
const ADDRESS_VARIABLE = /URL|URI|HOST|PORT|ADDR|ENDPOINT|ORIGIN|SERVER|SOCK|API$|BASE$/i;
const STEP_UP = /(^|[/\\\s=])\.\.([/\\]|$)/;
const STACK_PROPERTY = /^(stack|prepareStackTrace|getCallSites?)$/;
const PLAIN_TYPE = /^TS(String|Number|Boolean|BigInt)Keyword$/;

/** Notes the signs in one node, without looking into its children. */
export function noteSigns(place: Place, node: Node, scope: Scope): void {
  const { signs } = place.found;
  switch (node.type) {
    case 'Identifier':
      if (node.name === 'fetch' && !scope.find('fetch') && !place.file.has('fetch')) signs.add('connects');
      return;
    case 'MemberExpression':
      if (STACK_PROPERTY.test(keyName(node.property, node.computed) ?? '')) signs.add('stack');
      if (dottedName(node) === 'Function.prototype.toString') signs.add('source-text');
      return noteOutsideValue(place, node);
    case 'Property':
      if (keyName(node.key, node.computed) === 'stack') signs.add('stack');
      if (/^(port|socketPath)$/.test(keyName(node.key, node.computed) ?? '')) signs.add('address');
      return;
    case 'BinaryExpression':
      if (/^[!=]==?$/.test(node.operator))
        return [node.left, node.right].forEach((each) => onlyTested(place, each));
      if (node.operator === '+' && isEmptyText(node.right)) noteText(place, node.left, scope);
      if (node.operator === '+' && isEmptyText(node.left)) noteText(place, node.right, scope);
      return;
    case 'UnaryExpression':
      return onlyTested(place, node.argument);
    case 'IfStatement':
    case 'ConditionalExpression':
      return onlyTested(place, node.test);
    case 'AssignmentExpression':
      return node.operator === '=' ? onlyTested(place, node.left) : undefined;
    case 'VariableDeclarator':
      if (node.id.type === 'ObjectPattern' && node.init && OUTSIDE_VALUE.test(dottedName(node.init)))
        signs.add('outside');
      return;
    case 'TemplateLiteral':
      return node.expressions.forEach((each) => noteText(place, each, scope, 'evident'));
    case 'CallExpression':
    case 'NewExpression': {
      const callee = unwrap(node.callee);
      const [first] = node.arguments;
      const name = dottedName(callee);
      if (name === 'process.cwd') signs.add('cwd');
      if (name === 'String' && first) noteText(place, first, scope);
      if (
        !first &&
        callee.type === 'MemberExpression' &&
        keyName(callee.property, callee.computed) === 'toString'
      )
        noteText(place, callee.object, scope);
      if (!CONNECTING_GLOBAL.test(name) || scope.find(name) || place.file.has(name)) return;
      return void signs.add('connects');
    }
  }
}

/** Notes the signs in a string, or in as much of it as is known. */
export function noteSignsInText({ found }: Place, node: Node, text: string): void {
  if (holdsLocalAddress(text)) found.signs.add('address');
  if (text.startsWith('**/')) found.signs.add('cwd');
  if (text === 'stack') found.signs.add('stack');
  // A path from the file's own folder is followed, unless it goes up after a part that is not known.
  const unfollowed = text.startsWith(FOLDER)
    ? text.slice(text.includes(ANY) ? text.indexOf(ANY) : text.length)
    : text;
  const goesUp = STEP_UP.test(unfollowed) && !text.includes('\n');
  // `dirname(file)` is a step up as well, but one that is far too common, and that stays where the file is.
  if (goesUp && (text.startsWith('.') || spellsStepUp(node))) found.signs.add('climbs');
}

function spellsStepUp(node: Node): boolean {
  let isSpelt =
    node.type === 'TemplateElement' ? node.value.raw.includes('..') : stringOf(node)?.includes('..') === true;
  eachChild(node, (child) => (isSpelt ||= spellsStepUp(child)));
  return isSpelt;
}

/** Notes the signs in a property that a pattern takes, as in `const { stack } = error`. */
export function noteTaken({ found }: Place, name: string | undefined): void {
  if (STACK_PROPERTY.test(name ?? '')) found.signs.add('stack');
  if (name === 'env' || name === 'argv') found.signs.add('environment');
}

/** A value that is only compared, tested or written gets no further. */
function onlyTested({ found }: Place, wrapped: Node): void {
  found.onlyTested.add(unwrap(wrapped));
}

function noteOutsideValue({ found }: Place, node: Extract<Node, { type: 'MemberExpression' }>): void {
  const object = unwrap(node.object);
  if (OUTSIDE_VALUE.test(dottedName(object))) {
    found.onlyTested.add(object);
    const name = keyName(node.property, node.computed);
    if (!found.onlyTested.has(node) && !SWITCH.test(name ?? ''))
      found.signs.add(name ? 'outside' : 'environment');
    if (!found.onlyTested.has(node) && ADDRESS_VARIABLE.test(name ?? '')) found.signs.add('address');
  } else if (OUTSIDE_VALUE.test(dottedName(node)) && !found.onlyTested.has(node))
    found.signs.add('environment');
}

/** A value is turned into a string, which for a function is its source. Templates are so common that they count only where that is `evident`. */
function noteText({ file, found }: Place, wrapped: Node, scope: Scope, only?: 'evident'): void {
  const node = unwrap(wrapped);
  if (node.type !== 'Identifier' && node.type !== 'MemberExpression' && !/Function/.test(node.type)) return;
  const local = node.type === 'Identifier' ? scope.find(node.name) : undefined;
  const type = local?.annotation?.type === 'TSTypeAnnotation' ? local.annotation.typeAnnotation : undefined;
  if (type && PLAIN_TYPE.test(type.type)) return;
  const named = scope.find(dottedName(node).split('.')[0] ?? '') ? undefined : file.targetOf(node);
  if (named) found.turnIntoText(named);
  const isFunctionType =
    type?.type === 'TSFunctionType' ||
    (type?.type === 'TSTypeReference' && dottedName(type.typeName) === 'Function');
  if (isFunctionType || /Function/.test(local?.constant?.type ?? node.type) || !only)
    found.signs.add('source-text');
}

function isEmptyText(node: Node): boolean {
  return node.type === 'Literal' && node.value === '';
}
