import { isErasedRoute } from '../exports/route';
import type { Check, Loading, Reference, Target, Unit, Use } from '../facts/model';
import { describeCode, linkMetadata, namesOf } from './describe-unit';
import { readsKnownPaths } from './link-library';
import { linkPaths, linkTarget } from './links';
import type { Description } from './subject';
import type { View } from './view';
import { buildsSchema, defers, isLibrary, readsShape, usesSchema } from './wrappers';

/** A unit of which something is evaluated as its module loads. */
type EvaluatedUnit = Unit & { readonly loading: Loading };

/** Whether evaluating a unit may throw, or change anything but its own binding. */
export function isEffect(view: View, file: string, unit: Unit): unit is EvaluatedUnit {
  if (!unit.loading) return false;
  const { runs, checks = [], reads = [] } = unit.loading;
  return (
    runs !== undefined ||
    checks.some((check) => !isHarmless(view, file, check)) ||
    reads.some((read) => isErasedName(view, file, read))
  );
}

/** A name that is only declared, or only imported as a type, is a global at run time and may not exist. */
function isErasedName({ program }: View, file: string, { to }: Target): boolean {
  const module = program.module(file);
  if (!module || typeof to !== 'string') return false;
  const imported = module.imports.get(to);
  const unit = module.units.get(to);
  return imported ? imported.form === 'type' && !unit : unit?.kind === 'type';
}

function isHarmless(view: View, file: string, check: Check): boolean {
  return view.program.bind(file, check).every((binding) => {
    if (binding.kind !== 'unit' || isErasedRoute(binding.route)) return false;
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

/** Links a module's load-time code to what evaluating one unit runs. Gives the property names that it mentions. */
export function linkEffect(
  view: View,
  from: Description,
  file: string,
  unit: EvaluatedUnit,
): readonly string[] {
  const { name, line, loading } = unit;
  from.line ??= line;
  if (mayRunClosures(view, file, loading)) {
    from.links.push({ to: { kind: 'unit', file, name }, line });
    for (const { name: member } of (unit.kind !== 'class' && unit.members) || []) {
      from.links.push({ to: { kind: 'member', file, name, member }, line });
    }
    return [];
  }
  from.print += ` ${name} ${loading.print}`;
  linkEvaluation(view, from, file, unit, loading, line);
  for (const reference of view.settings.decoratorMetadata ? unit.references : []) {
    if (reference.use === 'metadata') linkMetadata(view, from, file, reference, 'value');
  }
  if (loading.calls?.some(({ decorator }) => !decorator)) linkPaths(view, from, file, unit);
  // A schema that parses on the spot reads the keys that it allows.
  const parses = loading.calls?.some(({ methods }) => methods?.some(usesSchema));
  const names = (parses ? undefined : loading.names) ?? unit.names;
  return namesOf(view, file, { names, indexed: unit.indexed }) ?? [];
}

/** All the code before the function's result counts, and of the result what is evaluated to make it. */
export function describeCall(view: View, file: string, unit: Unit): Description {
  const { name, line, result } = unit;
  if (!result || mayRunClosures(view, file, result))
    return { print: '', line, links: [{ to: { kind: 'unit', file, name } }] };
  // The places of a reference are one flat list, in which each line is followed by its column.
  const isUsedEarlier = ({ at }: Reference): boolean =>
    at.some((usedOn, index) => {
      const isLine = index % 2 === 0;
      return (
        isLine && (usedOn < result.line || (usedOn === result.line && (at[index + 1] ?? 0) < result.column))
      );
    });
  const references = unit.references.filter(isUsedEarlier);
  const description = describeCode(view, file, { ...unit, print: result.print, references });
  linkEvaluation(view, description, file, unit, result, result.line);
  return description;
}

function mayRunClosures(view: View, file: string, { runs, calls = [] }: Loading): boolean {
  return (
    runs === 'whole' ||
    calls.some((call) =>
      call.inputs.some(({ closures, index }) => closures && !defers(view, file, call, index)),
    )
  );
}

function linkEvaluation(
  view: View,
  from: Description,
  file: string,
  unit: Unit,
  loading: Loading,
  line: number,
): void {
  const { reads = [], checks = [], calls = [] } = loading;
  const useOf = (target: Target): Use => (readsKnownPaths(unit, target) ? 'io' : 'call');
  for (const target of reads) linkTarget(view, from, file, target, 'value', line);
  for (const call of calls) {
    const { callee, form, decorator, inputs } = call;
    // What a decorator or an inner call returns is used at once.
    const depth = form === 'direct' && !decorator ? 'call' : 'unit';
    if (callee && !buildsSchema(view, file, call))
      linkTarget(view, from, file, callee, depth, line, useOf(callee));
    for (const { targets } of inputs.filter(({ index }) => !defers(view, file, call, index))) {
      const exposure = isLibrary(view, file, callee) ? 'open' : 'unit';
      for (const target of targets) linkTarget(view, from, file, target, exposure, line, useOf(target));
    }
  }
  // Converting, iterating or reading deep into a value may call code that it only holds.
  for (const check of checks) {
    if (!isHarmless(view, file, check) && !readsShape(view, file, check))
      linkTarget(view, from, file, check, 'unit', line, 'value');
  }
}
