import { isErasedRoute } from '../exports/route';
import { OWN_EXPORTS, type Target, type Unit } from '../facts/model';
import type { Description } from './subject';
import type { View } from './view';

/** A file's check depends on its text, and on the types of all that it names. */
export function describeCheck(view: View, file: string): Description {
  const facts = view.program.module(file)?.facts;
  if (!facts) return { print: '', links: [{ to: { kind: 'content', file } }] };
  const description: Description = { print: facts.typed, links: [] };
  for (const unit of facts.units) linkUnit(view, description, file, unit, true);
  facts.requests.forEach((_, index) => (description.print += view.program.resolve(file, index).kind));
  // A name that is imported or passed on has to exist, whatever its type.
  for (const [, target] of [...facts.imports, ...facts.exports]) {
    for (const binding of view.program.bind(file, target)) {
      description.print += binding.kind === 'unit' ? binding.unit.kind : binding.kind;
      if (isErasedRoute(binding.route)) description.print += ' as a type';
    }
  }
  // The checker rejects a name that two `export *` offer, so the number of such clashes counts.
  if (facts.stars.length > 0) {
    const names = view.program
      .starClosure(file)
      .flatMap((each) => [...(view.program.module(each)?.exports.keys() ?? [])]);
    description.print += names.length - new Set(names).size;
  }
  return description;
}

/** Describes the type of a unit, or without a unit the types of all that the file exports. */
export function describeType(view: View, file: string, unit: Unit | undefined): Description {
  const description: Description = { print: unit?.signature ?? '', line: unit?.line, links: [] };
  if (unit) linkUnit(view, description, file, unit, false);
  for (const each of unit ? [] : view.program.starClosure(file)) {
    for (const [name, target] of view.program.module(each)?.exports ?? []) {
      description.print += ` ${name}`;
      linkType(view, description, each, target);
    }
  }
  return description;
}

function linkUnit(view: View, from: Description, file: string, unit: Unit, bodies: boolean): void {
  for (const { references } of [unit, ...(unit.members ?? [])]) {
    for (const reference of references) {
      const { to, use, sealed, at } = reference;
      // To the checker, the specifier in a call such as `jest.mock('x')` is only a string.
      const isRunnerCall =
        typeof to === 'number' && to !== OWN_EXPORTS && view.program.requestAt(file, to).call;
      const untyped = use === 'load' || isRunnerCall;
      if (!untyped && (bodies || !sealed)) linkType(view, from, file, reference, at[0]);
    }
  }
}

function linkType(view: View, from: Description, start: string, target: Target, line?: number): void {
  for (const binding of view.program.bind(start, target)) {
    const { file } = binding;
    // The checker rejects the use of a value that arrives only as a type.
    const isValue = binding.kind !== 'unit' || binding.unit.kind !== 'type';
    if (isValue && isErasedRoute(binding.route)) from.print += ` ${target.to} as a type`;
    if (binding.kind === 'unit')
      from.links.push({ to: { kind: 'type', file, name: binding.unit.name }, line });
    else if (binding.kind === 'namespace') from.links.push({ to: { kind: 'type', file }, line });
    else if (binding.kind === 'opaque') from.links.push({ to: { kind: 'content', file }, line });
    else if (binding.kind === 'missing') from.print += ` missing ${binding.name}`;
    else if (binding.resolution.kind === 'package') {
      from.links.push({ to: { kind: 'package', file, name: binding.resolution.name }, line });
    } else if (binding.resolution.kind === 'generated') {
      from.links.push({ to: { kind: 'generated', file: binding.resolution.path }, line });
    }
  }
}
