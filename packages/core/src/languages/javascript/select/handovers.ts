import type { Handover, Unit } from '../facts/model';
import { linkTarget } from './links';
import type { Description } from './subject';
import type { View } from './view';
import { isLibrary, libraryExport } from './wrappers';

const ANGULAR_HOOKS = ['ngOnDestroy'];

/** Library functions that only keep a value, or pass it to the workspace's code. With each, the methods that it calls. */
const CARRIERS: ReadonlyMap<string, readonly string[]> = new Map([
  ['@angular/core#inject', ANGULAR_HOOKS],
  ['@angular/core/testing#TestBed.inject', ANGULAR_HOOKS],
  ['@testing-library/svelte#render', []],
  ['@testing-library/vue#render', []],
  ['react#useRef', []],
  ['react#useState', []],
]);

/** A library may call any method of what it is given. */
export function linkHandovers(
  view: View,
  from: Description,
  file: string,
  { handovers = [], line }: Unit,
): void {
  const nameOf = ({ callee }: Handover): string | undefined => callee && libraryExport(view, file, callee);
  for (const handover of handovers) {
    if (!isLibrary(view, file, handover.callee)) continue;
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
