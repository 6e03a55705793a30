import { posix } from 'node:path';
import { isSource, isStylesheet } from '../extensions';
import { isErasedRoute } from '../exports/route';
import type { ModuleFacts } from '../facts/model';
import { linkAddedLoads } from './added-loads';
import { isEffect, linkEffect } from './evaluation';
import { linkRequest, linkTarget } from './links';
import { type Description, unknown } from './subject';
import { loadsEagerly, type View } from './view';

const DATA =
  /\.(json5?|jsonc|ya?ml|toml|txt|csv|xml|html|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|eot|mp[34]|wav|webm|pdf|wasm|node)$/;
/** Data that is parsed as it loads, so an edit can fail a loader that never uses it. */
const COMPILED_DATA = /\.(json5|jsonc|ya?ml|toml|wasm|node)$/;
/** What compiled JSX imports, without the source saying so. */
const JSX_RUNTIMES = ['react', 'preact', 'solid-js', 'vue', '@emotion/react'];

/** Exports that a loader reads by itself: one decides what `default` is, and `await import()` calls the other. */
const LOADER_EXPORTS = ['__esModule', 'then'];

/** Whether a file is of a format that cannot import code. */
export function isPassive(path: string): boolean {
  return DATA.test(path) || isStylesheet(path);
}

export function describeLoad(view: View, file: string): Description {
  const module = view.program.module(file);
  if (!module) return describeOpaque(view, file);
  const { facts } = module;
  const description: Description = { print: facts.directives, links: [] };
  facts.requests.forEach((request, index) => {
    if (loadsEagerly(view, request)) linkRequest(view, description, file, index, 'load');
  });
  linkAddedLoads(view, description, file);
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
  // Under a mock or in a cycle a read may throw, so it matters whether it is made.
  for (const { loading, line } of facts.units) {
    for (const guard of loading?.guards ?? []) linkTarget(view, description, file, guard, 'value', line);
  }
  // Babel's `export *` throws when it comes to a name for the second time.
  if (view.settings.resolution.importsAreRequires)
    description.print += view.program.clashingNames(file).join();
  if (view.settings.nativeModules) description.print += missingNames(view, file, facts).join();
  return { ...description, names: names.concat(description.names ?? []) };
}

function describeOpaque(view: View, file: string): Description {
  const content = { to: { kind: 'content', file } } as const;
  if (!view.files.snapshot.files.has(file)) return { print: '', links: [] };
  if (isStylesheet(file)) {
    const description = { print: '', links: [content, unknown('styles', 'may import other stylesheets')] };
    linkAddedLoads(view, description, file);
    return description;
  }
  if (file.endsWith('.json')) return { print: isJson(view, file) ? '' : 'invalid', links: [] };
  if (DATA.test(file)) return { print: '', links: COMPILED_DATA.test(file) ? [content] : [] };
  const facts = isSource(file) ? view.program.factsOf(file) : undefined;
  const why = facts && 'unparsed' in facts ? facts.unparsed : `${posix.extname(file)} files are not parsed`;
  return { print: '', links: [content, unknown('anything', `may import anything: ${why}`)] };
}

function isJson({ files }: View, file: string): boolean {
  if (!files.isWatched(file)) return true;
  try {
    JSON.parse(files.snapshot.read(file) ?? '');
    return true;
  } catch {
    return false;
  }
}

/** A native module fails to link if it imports or re-exports a name that is not there. */
function missingNames(
  view: View,
  file: string,
  { imports, exports, requests, units }: ModuleFacts,
): string[] {
  const references = units
    .flatMap((unit) => [unit, ...(unit.members ?? [])])
    .flatMap((unit) => unit.references);
  const values = new Set([
    ...references.filter(({ use }) => !/^(type|implements|metadata)$/.test(use)).map(({ to }) => to),
    ...exports.flatMap(([name, { to, form }]) => (form === 'type' ? [] : [name, to])),
  ]);
  return [...imports, ...exports].flatMap(([name, target]) => {
    const request = typeof target.to === 'number' ? requests[target.to] : undefined;
    if (request && (request.style === 'require' || !loadsEagerly(view, request))) return [];
    const bindings = view.program.bind(file, target);
    const [binding] = bindings;
    if (!binding || bindings.length > 1 || binding.kind === 'missing') return [name];
    // A compiler that sees one file at a time still asks for a name that has become a type.
    const isErased =
      isErasedRoute(binding.route) || (binding.kind === 'unit' && binding.unit.kind === 'type');
    return request && target.form !== 'type' && values.has(name) && isErased ? [name] : [];
  });
}
