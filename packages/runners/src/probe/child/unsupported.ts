/** The config loaded, and has a setting under which skipping a test would not be safe. The message has the remedy. */
export class Unsupported extends Error {}

/** The tests are of a kind that no setting could make narrowable. */
export class Inherent extends Error {}

/** Runners split what is left after narrowing, so a file could fall between a narrowed shard and one that ran whole. */
export const OWN_SHARD =
  'Narrowing would move test files between its shards: remove --shard, and use "nx-impact run --shard".';
