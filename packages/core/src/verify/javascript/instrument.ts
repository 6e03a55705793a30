import { extname } from 'node:path';
import type { Node } from 'oxc-parser';
import { parse } from '../../languages/javascript/facts/parse';
import type { FunctionNode } from '../../languages/javascript/facts/syntax';
import { attempt } from '../../model/attempt';
import { HOOK, PRIVATE_MEMBERS } from '../harness';
import { placesIn } from './probes';
import { sitesIn, type Site } from './sites';

const hook = `globalThis.process?.${HOOK}?.()`;

/** Text around a range of the source. */
interface Wrapping {
  readonly start: number;
  readonly end: number;
  readonly before: string;
  readonly after?: string;
}

/**
 * The file with the named functions reporting their calls and the code that they run, and with all that it defines
 * within reach of the harness, exported or not.
 */
export function instrumentJavaScript(path: string, text: string, names: readonly string[]): string {
  const { program } = parse(extname(path), text);
  const sites = sitesIn(program);
  const wrappings = sites.flatMap((site): Wrapping[] => {
    if (site.role === 'class') return privateAccess(site, sites);
    const id = JSON.stringify(`${path}#${site.name}`);
    return site.code && names.includes(site.name)
      ? [capture(site, site.code, id), ...probes(site.code, id)]
      : [];
  });
  // The harness finds an export of CommonJS, or one without a name, on the module.
  const roots = [...new Set(sites.map((site) => site.path[0] ?? ''))].filter(isVariableName);
  const getters = roots.map((name) => `[${JSON.stringify(name)}]: () => ${name}`);
  const footer = `\n;${hook}?.expose(${JSON.stringify(path)}, { ${getters.join(', ')} });\n`;
  return `// @ts-nocheck\n${wrapped(text, wrappings).replace(/^#!/, '//')}${footer}`;
}

function isVariableName(name: string): boolean {
  const isWord = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name);
  return isWord && attempt(() => parse('.js', `let ${name};`).complaints.length) === 0;
}

function capture({ role, member, isStatic }: Site, code: FunctionNode, id: string): Wrapping {
  const { start, end, body } = code;
  const receiver =
    /^(method|getter|setter)$/.test(role) && !isStatic && (member || code.type !== 'ArrowFunctionExpression')
      ? 'this'
      : 'undefined';
  if (code.type === 'ArrowFunctionExpression') {
    // An arrow function has no `arguments`.
    return {
      start,
      end,
      before: `((code) => ${hook}?.wrap(${id}, globalThis, ${receiver}, code) ?? code)(`,
      after: ')',
    };
  }
  const statements: readonly Node[] = body?.type === 'BlockStatement' ? body.body : [];
  const directive = statements.findLast((each) => 'directive' in each && each.directive);
  const at = directive?.end ?? (body?.start ?? start) + 1;
  return {
    start: at,
    end: Infinity,
    before: `;${hook}?.capture(${id}, globalThis, ${receiver}, arguments);`,
  };
}

function probes(code: FunctionNode, id: string): Wrapping[] {
  return placesIn(code).map(({ node: { start, end }, form }, index) => {
    const hit = `${hook}?.hit(${id}, ${index})`;
    if (form === 'expression') return { start, end, before: `(${hit}, `, after: ')' };
    return form === 'body'
      ? { start, end, before: `{ ${hit}; `, after: ' }' }
      : { start, end, before: `${hit}; ` };
  });
}

function privateAccess({ node, name }: Site, sites: readonly Site[]): Wrapping[] {
  const members = sites.filter(
    ({ owner, role, path }) =>
      owner === name && path.at(-1)?.startsWith('#') && /^(value|method)$/.test(role),
  );
  return [false, true].flatMap((isStatic) => {
    const keys = members.filter((member) => member.isStatic === isStatic).map(({ path }) => path.at(-1));
    const entries = keys.map((key) => `'${key}': this.${key}`).join(', ');
    const before = `\n;${isStatic ? 'static ' : ''}${PRIVATE_MEMBERS}() { return { ${entries} }; }`;
    return keys.length > 0 ? { start: node.end - 1, end: node.end - 1, before } : [];
  });
}

/** At one offset, what ends comes before what starts, and the outer of two ranges stays outside. */
function wrapped(text: string, wrappings: readonly Wrapping[]): string {
  const outermostFirst = wrappings.toSorted((one, other) => one.start - other.start || other.end - one.end);
  const closings = outermostFirst
    .toReversed()
    .flatMap(({ end, after }) => (after ? { at: end, text: after } : []));
  const insertions = [
    ...closings,
    ...outermostFirst.map(({ start, before }) => ({ at: start, text: before })),
  ];
  let result = '';
  let done = 0;
  for (const insertion of insertions.sort((one, other) => one.at - other.at)) {
    result += text.slice(done, insertion.at) + insertion.text;
    done = insertion.at;
  }
  return result + text.slice(done);
}
