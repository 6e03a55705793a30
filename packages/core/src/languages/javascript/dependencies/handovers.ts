import { type Handover, OWN_EXPORTS, type Unit } from '../facts/model';
import { readsKnownPaths } from './link-library';
import { linkTarget } from './links';
import type { Description } from './subject';
import { meaningOf, type View } from './view';
import { isLibrary, libraryExport } from './wrappers';

const ANGULAR_HOOKS = ['ngOnDestroy'];

/** Library functions that only keep a value, or pass it to the workspace's code. With each, the methods that it calls. */
const CARRIERS: ReadonlyMap<string, readonly string[]> = new Map([
  ['@angular/core#inject', ANGULAR_HOOKS],
  ['@angular/core/testing#TestBed.inject', ANGULAR_HOOKS],
  ['@testing-library/svelte#render', []],
  ['@testing-library/vue#render', ['install']],
]);

/** A library may call any method of what it is given. */
export function linkHandovers(view: View, from: Description, file: string, unit: Unit): void {
  const { handovers = [], line } = unit;
  const nameOf = ({ callee }: Handover): string | undefined => callee && libraryExport(view, file, callee);
  for (const handover of handovers) {
    if (!isLibrary(view, file, handover.callee) || readsKnownPaths(unit, handover.value)) continue;
    const name = nameOf(handover);
    const calls = CARRIERS.get(name ?? '');
    // `render(Component, props)` passes the properties to a library if the component is a library's.
    const passesOn = (): boolean =>
      handovers.some((other) => nameOf(other) === name && isLibrary(view, file, other.value));
    if (!calls || (name?.endsWith('#render') && passesOn()))
      linkTarget(view, from, file, handover.value, 'open', line);
    else if (calls.length > 0) from.names = [...(from.names ?? []), ...calls];
  }
}

/** What a mock's factory gives is used as the package would be, by names that need not be written. */
export function linkStandIns(view: View, from: Description, file: string, { references, line }: Unit): void {
  const mocksPackage = references.some(({ to }) => {
    if (typeof to !== 'number' || to === OWN_EXPORTS) return false;
    const request = view.program.requestAt(file, to);
    return meaningOf(view, request) === 'mock' && 'name' in view.program.resolve(file, to);
  });
  for (const reference of mocksPackage ? references : []) {
    if (typeof reference.to === 'string' && /^(new|call|value)$/.test(reference.use))
      linkTarget(view, from, file, reference, 'open', line, reference.use);
  }
}
