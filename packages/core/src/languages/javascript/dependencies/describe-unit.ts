import { printRoute } from '../exports/route';
import { OWN_EXPORTS, type Reference, type Unit } from '../facts/model';
import { linkHandovers, linkStandIns } from './handovers';
import { isOpen } from './open-classes';
import { type Depth, linkPaths, linkRequest, linkTarget } from './links';
import { type Description, type Subject, unknown } from './subject';
import { meaningOf, type View } from './view';
import { libraryExport } from './wrappers';

export function describeUnit(view: View, { file, name }: Subject, unit: Unit): Description {
  const description = { ...describeCode(view, file, unit), listable: unit.bound };
  const methods = unit.kind === 'class' ? unit.members : undefined;
  for (const { name: member, line, sets } of methods ?? []) {
    const to = { kind: 'member', file, name, member } as const;
    description.links.push({ to, line, needs: member });
    // `Object.assign` calls setters by keys that may come from data.
    if (sets) description.links.push({ to, line, needs: 'assign' });
  }
  const opens = view.options.members ? unit.kind === 'class' && isOpen(view, file, unit) : unit.members;
  if (opens) description.links.push({ to: { kind: 'open', file, name }, line: unit.line });
  return description;
}

export function describeCode(view: View, file: string, unit: Unit): Description {
  const description: Description = {
    print: unit.print,
    line: unit.line,
    links: [],
    names: namesOf(view, file, unit),
  };
  for (const reference of unit.references) linkReference(view, description, file, reference);
  linkHandovers(view, description, file, unit);
  linkStandIns(view, description, file, unit);
  linkPaths(view, description, file, unit);
  if (description.usesLibrary && unit.paths?.some(({ kind }) => kind === 'reads')) {
    description.links.push(
      unknown('unimported', 'may give a path to a package that is not installed', unit.line),
    );
  }
  return description;
}

export function namesOf(
  view: View,
  file: string,
  { names, indexed = [] }: Pick<Unit, 'names' | 'indexed'>,
): Unit['names'] {
  const isOwn = (to: string): boolean => libraryExport(view, file, { to }) === undefined;
  return indexed.some(isOwn) ? [...(names ?? []), '*'] : names;
}

function linkReference(view: View, from: Description, file: string, reference: Reference): void {
  const { to, use, at } = reference;
  if (use === 'type' || use === 'implements' || (use === 'metadata' && !view.settings.decoratorMetadata))
    return;
  if (typeof to === 'number' && to !== OWN_EXPORTS) {
    const request = view.program.requestAt(file, to);
    if (!meaningOf(view, request)) return;
    linkRequest(view, from, file, to, 'entry');
  }
  if (use === 'metadata') return linkMetadata(view, from, file, reference, 'unit');
  if (use !== 'load') linkTarget(view, from, file, reference, 'unit', at[0], use);
}

/** An alias becomes the constructor of the type that it names, so what it names matters. */
export function linkMetadata(
  view: View,
  from: Description,
  file: string,
  reference: Reference,
  depth: Depth,
): void {
  linkTarget(view, from, file, reference, depth, reference.at[0]);
  const seen = new Set<Unit>();
  const bindings = [...view.program.bind(file, reference)];
  for (const binding of bindings) {
    if (binding.kind !== 'unit' || seen.has(binding.unit)) continue;
    const { unit } = binding;
    seen.add(unit);
    if (unit.kind === 'type') from.print += unit.signature;
    for (const named of unit.forwardsType ? unit.references : []) {
      linkTarget(view, from, binding.file, named, 'value', reference.at[0]);
      bindings.push(...view.program.bind(binding.file, named));
    }
  }
}

/** Every member is live. So are those of its base classes, and of the instances that it may give. */
export function describeOpen(view: View, { file, name }: Subject, unit: Unit): Description {
  const description: Description = {
    print: '',
    line: unit.line,
    links: [{ to: { kind: 'unit', file, name } }],
  };
  for (const { name: member, line } of unit.members ?? []) {
    description.links.push({ to: { kind: 'member', file, name, member }, line });
  }
  // `vi.fn(() => …)` gives only what a plain function would.
  const maker = unit.loading?.isCall ? unit.loading.calls?.at(-1) : undefined;
  const spy = maker?.form === 'direct' && maker.callee && libraryExport(view, file, maker.callee);
  const holds = unit.kind === 'variable' && !/#(vi|jest)\.fn$/.test(spy || '');
  for (const reference of unit.references) {
    const { use, to, at } = reference;
    const gives = unit.kind === 'class' ? use === 'extends' : use === 'new' || use === 'extends' || holds;
    if (gives && typeof to === 'string' && use !== 'type')
      linkTarget(view, description, file, reference, 'open', at[0], use);
  }
  return description;
}

export function describeValue(
  view: View,
  { file, name }: Subject,
  { loading, line, kind }: Unit,
): Description {
  const description: Description = { print: `${kind}${loading?.print}`, line, links: [] };
  if (loading?.accessors || loading?.runs === 'whole')
    description.links.push({ to: { kind: 'unit', file, name } });
  for (const target of loading?.reads ?? []) linkTarget(view, description, file, target, 'value', line);
  return description;
}

export function describeExports(view: View, start: string): Description {
  // The namespace of a file that is no ES module has a `default` too.
  const description: Description = { print: view.program.module(start)?.facts.bareSyntax ?? '', links: [] };
  for (const file of view.program.starClosure(start)) {
    const module = view.program.module(file);
    if (!module) description.links.push({ to: { kind: 'content', file } });
    // CommonJS can add exports in ways that its facts do not list, and `export *` passes those on.
    if (module?.facts.commonJs)
      description.print += ` *${printRoute(view.program.starRoute(start, file, '*'))}`;
    for (const [name, target] of module?.exports ?? []) {
      const bindings = view.program.bind(file, target);
      if (bindings.every((each) => each.kind === 'unit' && each.unit.kind === 'type')) continue;
      description.print += ` ${name}${printRoute(view.program.starRoute(start, file, name))}`;
      linkTarget(view, description, file, target, 'open');
    }
    for (const to of module?.facts.stars ?? []) {
      if (view.program.resolve(file, to).kind !== 'file') linkTarget(view, description, file, { to }, 'unit');
    }
  }
  return description;
}
