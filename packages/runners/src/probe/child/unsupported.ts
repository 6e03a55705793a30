/** The config loaded, and has a setting under which skipping a test would not be safe. The message has the remedy. */
export class Unsupported extends Error {}

/** The tests are of a kind that no setting could make narrowable. */
export class Inherent extends Error {}
