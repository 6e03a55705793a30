import type { Node } from 'oxc-parser';
import { keyName, takenNames, type FunctionNode } from '../../languages/javascript/facts/syntax';
import { eachNode, type Reference } from './references';

/** The globals that only compute. Those that freeze or hide a field, or can give an array one, are left out, since a comparison does not see that. */
const PURE =
  /^(undefined|NaN|Infinity|(Type|Range|Syntax)?Error|parse(Int|Float)|is(NaN|Finite)|(Boolean|Number|String|Array|JSON|Set|Map|BigInt)(\..*)?|Math\.(?!random).+|Object\.(keys|values|entries|fromEntries|is))$/;
/** These read the machine, or give an array with fields of its own, as a match is. */
const OPEN_MEMBERS = /^(toLocale|localeCompare|(constructor|stack|exec|match|matchAll)$)/;
const GLOBAL_EFFECTS =
  /^(fetch|XMLHttpRequest|WebSocket|EventSource|Worker|Deno|Bun|navigator\.sendBeacon|process\.(kill|exit|abort|chdir|dlopen|binding|execve|umask|set[gu]id|getBuiltinModule))(\.|$)/;
const ACTING_MODULES =
  /^(child_process|cluster|worker_threads|net|tls|https?|http2|dgram|dns|inspector|sqlite|wasi|repl)(\/|$)/;
const READS_FILES = /^(read|exists|l?stat|access|realpath|opendir|createReadStream|constants|glob)/;

/** `enums` are those of its own file, whose members are the very values of its arguments. */
export function isSelfContained(
  code: FunctionNode,
  references: readonly Reference[],
  defined: ReadonlySet<string>,
  enums: ReadonlySet<string>,
): boolean {
  let isOpen = false;
  eachNode(code, (node) => {
    const member = node.type === 'MemberExpression' ? keyName(node.property, node.computed) : undefined;
    // Flags combine into more values than their enum lists.
    const readsBits = node.type === 'BinaryExpression' && /^([&|^]|<<|>>>?)$/.test(node.operator);
    isOpen ||= readsBits || OPEN_MEMBERS.test(member ?? '');
  });
  const isPure = ({ name, members }: Reference) =>
    enums.has(name) || (!defined.has(name) && PURE.test([name, ...members].join('.')));
  return !isOpen && references.every(isPure);
}

/** Whether each parameter is only taken apart by name, so that the function never holds the object as a whole. */
export function readsOnlyFields(code: FunctionNode, primitives: ReadonlySet<Node>): boolean {
  const whole = code.params.map((each): Node => (each.type === 'AssignmentPattern' ? each.left : each));
  const names = whole.flatMap((each) =>
    each.type === 'Identifier' && !primitives.has(each) ? each.name : [],
  );
  let isClosed = whole.every((each) => each.type === 'Identifier' || takenNames(each));
  eachNode(code, (node, parent) => {
    if (node.type !== 'Identifier' || !names.includes(node.name) || whole.includes(node)) return;
    const isRead = parent?.type === 'MemberExpression' && !parent.computed;
    isClosed &&= isRead || (parent?.type === 'VariableDeclarator' && takenNames(parent.id) !== undefined);
  });
  return isClosed;
}

/** What using a global can do to the world outside the process. */
export function effectOfGlobal({ name, members }: Reference): string | undefined {
  const dotted = [name, ...members].join('.').replace(/^(globalThis|global|window|self)\./, '');
  const [, used] = GLOBAL_EFFECTS.exec(dotted) ?? [];
  return used && `uses ${used}`;
}

/** The same for one of Node's own modules. `members` lead from the module to what is used. */
export function effectOfBuiltin(specifier: string, members: readonly string[]): string | undefined {
  const module = specifier.replace(/^node:/, '');
  const [used] = members.filter((name) => name !== 'promises' && name !== 'default');
  if (module === 'process') return effectOfGlobal({ name: module, members: used ? [used] : [], start: 0 });
  const writes = /^fs(\/|$)/.test(module) && !READS_FILES.test(used ?? '');
  const acts =
    ACTING_MODULES.test(module) && !/^(isIP|STATUS_CODES|METHODS|threadId|isMainThread)/.test(used ?? '');
  return writes || acts ? `uses ${used ? `${used} from ` : ''}${module}` : undefined;
}
