import type { Core } from 'cytoscape';

/**
 * Returns a way to the latest instance of Cytoscape, with which Nx draws. Nx offers none. Cytoscape registers each
 * on the element that it draws in, but takes it off again in the same turn, so the registration itself is watched.
 */
export function watchDrawings(): () => Core | undefined {
  let latest: { cy?: Core } | undefined;
  Object.defineProperty(HTMLDivElement.prototype, '_cyreg', {
    set(registration: typeof latest) {
      latest = registration ?? latest;
      Object.defineProperty(this, '_cyreg', { value: registration, writable: true, configurable: true });
    },
  });
  return () => (latest?.cy?.destroyed() ? undefined : latest?.cy);
}
