import { isBuiltin } from 'node:module';
import { extname } from 'node:path';
import type { Node } from 'oxc-parser';
import { fingerprint } from '../../languages/javascript/facts/fingerprint';
import { parse, type Source } from '../../languages/javascript/facts/parse';
import { boundNames, isFunction, type FunctionNode } from '../../languages/javascript/facts/syntax';
import type { Definition, Survey } from '../model';
import { guessParameters } from './guesses';
import { importsIn, requestOf, type Imported } from './imports';
import { literalsIn } from './literals';
import { privateFields } from './privates';
import { placesIn } from './probes';
import { effectOfBuiltin, effectOfGlobal, isSelfContained, readsOnlyFields } from './purity';
import { eachNode, freeReferences, type Reference } from './references';
import { sitesIn, type Site } from './sites';

interface Module {
  readonly source: Source;
  readonly imports: ReadonlyMap<string, Imported>;
  readonly defined: ReadonlySet<string>;
  readonly enums: ReadonlySet<string>;
}

const NO_LITERALS = { numbers: [], strings: [], patterns: [] };
const READS_OUTSIDE = /^(node:)?(fs|process)\b|env|config/;
const CONTAINERS = /^(ArrayExpression|ObjectExpression|NewExpression)$/;
const PRIMITIVE_TYPES = /^TS(Boolean|Literal|Null|Undefined)(Keyword|Type)$/;

/** What a file defines. Throws on a syntax error. */
export function surveyJavaScript(path: string, text: string): Survey {
  const source = parse(extname(path), text);
  const imports = importsIn(source.program);
  const sites = sitesIn(source.program).filter(({ name }) => !imports.has(name));
  const defined = new Set([...imports.keys(), ...sites.map(({ name }) => name)]);
  const isPlainEnum = ({ node }: Site) =>
    node.type === 'TSEnumDeclaration' &&
    node.body.members.every(({ initializer }) => !initializer || initializer.type === 'Literal');
  const module = {
    source,
    imports,
    defined,
    enums: new Set(sites.filter(isPlainEnum).map(({ name }) => name)),
  };
  const imported = Array.from(imports, ([name, origin]): Definition => {
    return {
      name,
      path: [name],
      role: 'import',
      line: 1,
      print: JSON.stringify(origin),
      uses: [],
      literals: NO_LITERALS,
      probes: [],
    };
  });
  return {
    definitions: [...imported, ...sites.flatMap((site) => define(site, module))],
    privates: privateFields(sites),
  };
}

function define(site: Site, module: Module): Definition[] {
  const { name, path, role, node, code, omit, isStatic } = site;
  const references = freeReferences([node], omit);
  const definition: Definition = {
    ...{ name, path, role, isStatic },
    line: module.source.locate(node.start)[0],
    print: fingerprint([node], 'runtime', { omit }),
    uses: namesOf(references, site),
    literals: literalsIn(node),
    probes: [],
    ...effectsOf(site, references, module),
  };
  if (code) return [{ ...definition, ...describeCode(code, site, references, module) }];
  if (role === 'class') return [definition];
  const isEnclosing = node.type === 'CallExpression' && node.arguments.some(isFunction);
  return [
    isEnclosing
      ? { ...definition, role: 'enclosed' }
      : { ...definition, isState: site.isVariable || CONTAINERS.test(node.type) },
  ];
}

function describeCode(
  code: FunctionNode,
  site: Site,
  references: readonly Reference[],
  module: Module,
): Partial<Definition> {
  const { locate } = module.source;
  const isWithin = (node: Node, { start }: Reference) => start >= node.start && start < node.end;
  const probes = placesIn(code).map(({ node, print, inner }) => {
    const own = references.filter(
      (each) => isWithin(node, each) && !inner.some((part) => isWithin(part, each)),
    );
    return { print, line: locate(node.start)[0], endLine: locate(node.end)[0], uses: namesOf(own, site) };
  });
  const parameters = code.params.filter((each) => boundNames(each)[0] !== 'this');
  return {
    end: locate(code.end),
    probes,
    parameters: parameters.map((each) => boundNames(each).join()),
    guesses: guessParameters(code),
    isSelfContained:
      site.role !== 'constructor' && isSelfContained(code, references, module.defined, module.enums),
    readsOnlyFields: readsOnlyFields(code, new Set(code.params.filter(isPrimitive))),
  };
}

function isPrimitive(parameter: Node): boolean {
  const annotation = 'typeAnnotation' in parameter ? parameter.typeAnnotation : undefined;
  const type = annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
  const options = type?.type === 'TSUnionType' ? type.types : [type];
  return options.every((option) => PRIMITIVE_TYPES.test(option?.type ?? ''));
}

function namesOf(references: readonly Reference[], { owner }: Site): string[] {
  const names = references.flatMap(({ name, members: [member] }) => {
    const root = name === 'this' ? (owner ?? name) : name;
    return [...(name === 'this' ? [] : [root]), ...(member ? [`${root}.${member}`] : [])];
  });
  return [...new Set(names)];
}

function effectsOf(
  { node, omit }: Site,
  references: readonly Reference[],
  { imports, defined }: Module,
): Partial<Definition> {
  const used = references.flatMap(({ name, members }) => {
    const origin = imports.get(name);
    return origin ? { specifier: origin.specifier, members: [...origin.members, ...members] } : [];
  });
  const omitted = [...(omit ?? [])];
  eachNode(node, (inner, parent) => {
    const specifier = requestOf(inner);
    if (!specifier || omitted.some(({ start, end }) => inner.start >= start && inner.end <= end)) return;
    const member =
      parent?.type === 'MemberExpression' && !parent.computed ? [Reflect.get(parent.property, 'name')] : [];
    used.push({ specifier, members: member });
  });
  const effects = [
    ...references.filter(({ name }) => !defined.has(name)).map(effectOfGlobal),
    ...used
      .filter(({ specifier }) => isBuiltin(specifier))
      .map((each) => effectOfBuiltin(each.specifier, each.members)),
  ];
  const specifiers = used.map(({ specifier }) => specifier).filter((specifier) => !isBuiltin(specifier));
  const isEnvironment = ({ name, members }: Reference) =>
    /(^|\.)(process|import\.meta)\.env\b|^process$/.test([name, ...members].join('.'));
  const readsOutside =
    references.some(isEnvironment) || used.some(({ specifier }) => READS_OUTSIDE.test(specifier));
  return { effect: effects.find(Boolean), readsOutside, imports: [...new Set(specifiers)] };
}
