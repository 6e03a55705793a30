import { posix } from 'node:path';
import { isSource } from '../extensions';
import type { Check, ModuleFacts, Unit } from '../facts/model';
import { linkMetadata } from './describe-unit';
import { linkPaths, linkRequest, linkTarget } from './links';
import { type Description, unknown } from './subject';
import { loadsEagerly, type View } from './view';
import { buildsSchema, defers, isLibrary } from './wrappers';

const STYLESHEET = /\.(css|scss|sass|less|styl|pcss)$/;
const DATA =
  /\.(json5?|jsonc|ya?ml|toml|txt|csv|xml|html|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|eot|mp[34]|wav|webm|pdf|wasm|node)$/;
/** Data that is parsed as it loads, so an edit can fail a loader that never uses it. */
const COMPILED_DATA = /\.(json5|jsonc|ya?ml|toml|wasm|node)$/;
/** What compiled JSX imports, without the source saying so. */
const JSX_RUNTIMES = ['react', 'preact', 'solid-js', 'vue', '@emotion/react'];

/** Exports that a loader reads by itself: one decides what `default` is, and `await import()` calls the other. */
const LOADER_EXPORTS = ['__esModule', 'then'];

export function isStylesheet(path: string): boolean {
  return STYLESHEET.test(path);
}

/** Whether a file is of a format that cannot import code. */
export function isPassive(path: string): boolean {
  return DATA.test(path) || STYLESHEET.test(path);
}

export function describeLoad(view: View, file: string): Description {
  const module = view.program.module(file);
  if (!module) return describeOpaque(view, file);
  const { facts } = module;
  const description: Description = { print: facts.directives, links: [] };
  facts.requests.forEach((request, index) => {
    if (loadsEagerly(view, request)) linkRequest(view, description, file, index, 'load');
  });
  for (const name of LOADER_EXPORTS) {
    const target = module.exports.get(name);
    if (target) linkTarget(view, description, file, target, 'unit');
  }
  for (const name of facts.jsx ? JSX_RUNTIMES : []) {
    description.links.push({ to: { kind: 'package', file, name }, loose: true });
  }
  const names = facts.units.flatMap((unit) =>
    isEffect(view, file, unit) ? linkEffect(view, description, file, unit) : [],
  );
  if (view.settings.nativeModules) description.print += missingNames(view, file, facts).join();
  return { ...description, names: names.concat(description.names ?? []) };
}

function describeOpaque(view: View, file: string): Description {
  const content = { to: { kind: 'content', file } } as const;
  if (!view.files.snapshot.files.has(file)) return { print: '', links: [] };
  if (isStylesheet(file))
    return { print: '', links: [content, unknown('styles', 'may import other stylesheets')] };
  if (file.endsWith('.json')) return { print: isJson(view, file) ? '' : 'invalid', links: [] };
  if (DATA.test(file)) return { print: '', links: COMPILED_DATA.test(file) ? [content] : [] };
  const facts = isSource(file) ? view.program.factsOf(file) : undefined;
  const why = facts && 'unparsed' in facts ? facts.unparsed : `${posix.extname(file)} files are not parsed`;
  return { print: '', links: [content, unknown('anything', `may import anything: ${why}`)] };
}

function isJson({ files }: View, file: string): boolean {
  if (!files.hasChanged(file)) return true;
  try {
    JSON.parse(files.snapshot.read(file) ?? '');
    return true;
  } catch {
    return false;
  }
}

/** Whether evaluating a unit may throw, or change anything but its own binding. */
export function isEffect(view: View, file: string, { loading }: Unit): boolean {
  return Boolean(loading?.runs ?? loading?.checks?.some((check) => !isHarmless(view, file, check)));
}

function isHarmless(view: View, file: string, check: Check): boolean {
  return view.program.bind(file, check).every((binding) => {
    if (binding.kind !== 'unit') return false;
    const { value } = binding.unit;
    const { length } = binding.path;
    switch (check.need) {
      case 'read':
        return length === 0 || (length === 1 && value !== undefined);
      case 'convert':
        return length === 0 ? value === 'primitive' : length === 1 && value === 'enum';
      case 'iterate':
        return length === 0 && value === 'array';
      case 'extend':
        return length === 0 && value === 'class';
    }
  });
}

/** Gives the property names that the effect mentions. */
function linkEffect(view: View, from: Description, file: string, unit: Unit): readonly string[] {
  const { name, line } = unit;
  const { print, runs, reads = [], checks = [], calls = [] } = unit.loading!;
  const exposed = calls.flatMap((call) =>
    call.inputs.filter(({ index }) => !defers(view, file, call, index)).map((input) => ({ ...input, call })),
  );
  from.line ??= line;
  if (runs === 'whole' || exposed.some(({ closures }) => closures)) {
    from.links.push({ to: { kind: 'unit', file, name }, line });
    for (const { name: member } of (unit.kind !== 'class' && unit.members) || []) {
      from.links.push({ to: { kind: 'member', file, name, member }, line });
    }
    return [];
  }
  from.print += ` ${name} ${print}`;
  for (const target of reads) linkTarget(view, from, file, target, 'value', line);
  for (const call of calls) {
    if (call.callee && !buildsSchema(view, file, call))
      linkTarget(view, from, file, call.callee, 'unit', line, 'call');
  }
  for (const { targets, call } of exposed) {
    const depth = isLibrary(view, file, call.callee) ? 'open' : 'unit';
    for (const target of targets) linkTarget(view, from, file, target, depth, line, 'call');
  }
  // Converting, iterating or reading deep into a value may call code that it only holds.
  for (const check of checks) {
    if (!isHarmless(view, file, check)) linkTarget(view, from, file, check, 'unit', line, 'value');
  }
  for (const reference of view.settings.decoratorMetadata ? unit.references : []) {
    if (reference.use === 'metadata') linkMetadata(view, from, file, reference, 'value');
  }
  if (calls.some(({ decorator }) => !decorator)) linkPaths(view, from, file, unit);
  return unit.names ?? [];
}

/** A native module fails to link if it imports or re-exports a name that is not there. */
function missingNames(view: View, file: string, { imports, exports, requests }: ModuleFacts): string[] {
  return [...imports, ...exports].flatMap(([name, target]) => {
    const request = typeof target.to === 'number' ? requests[target.to] : undefined;
    if (request && (request.style === 'require' || !loadsEagerly(view, request))) return [];
    const bindings = view.program.bind(file, target);
    return bindings.length !== 1 || bindings[0]!.kind === 'missing' ? [name] : [];
  });
}
