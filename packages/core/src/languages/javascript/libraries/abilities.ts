/** What the code of a library can do besides computing with its arguments. */
export interface Abilities {
  /**
   * `data`: it is known to read only settings and the files that the code names.
   * `given`: it loads modules by a name that it gets, and has no way to make a path.
   * `seeks`: it reads the disk, starts a process, runs native code, or makes the paths that it loads.
   */
  readonly files: 'none' | 'data' | 'given' | 'seeks';
  /** What shows that, such as `glob loads fs`. */
  readonly evidence?: string | undefined;
  /** It holds a path that leads out of `node_modules`, and so may know its way about the workspace. */
  readonly climbs: boolean;
  readonly connects: boolean;
  /** The properties that it may read from an object. `*` is any. */
  readonly names: readonly string[];
}

export const HARMLESS: Abilities = { files: 'none', climbs: false, connects: false, names: [] };

/** For code that cannot be read. */
export function unreadable(evidence: string): Abilities {
  return { files: 'seeks', evidence, climbs: false, connects: true, names: ['*'] };
}

const FILE_ACCESS = ['none', 'data', 'given', 'seeks'];
/** A library with more names than this is taken to know them all, which keeps the cache small. */
const MAX_NAMES = 400;

/** What two pieces of code can do between them. */
export function combine(one: Abilities, other: Abilities): Abilities {
  const stronger = FILE_ACCESS.indexOf(other.files) > FILE_ACCESS.indexOf(one.files) ? other : one;
  const names = new Set([...one.names, ...other.names]);
  return {
    files: stronger.files,
    evidence: stronger.evidence,
    climbs: one.climbs || other.climbs,
    connects: one.connects || other.connects,
    names: names.has('*') || names.size > MAX_NAMES ? ['*'] : [...names],
  };
}
