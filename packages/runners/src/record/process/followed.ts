// Whether this thread is the child of a test. The bundles that it loads share the answer through a global.
const KEY = Symbol.for('nx-impact.followed');

interface Followed {
  readonly root: string;
  readonly isShared: boolean;
}

export function markFollowed(followed: Followed): void {
  if (!asFollowed()) Object.defineProperty(globalThis, KEY, { value: followed });
}

/** Undefined unless a test's ticket has entered this thread. */
export function asFollowed(): Followed | undefined {
  return Reflect.get(globalThis, KEY);
}
