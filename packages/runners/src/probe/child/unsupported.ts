/** The config loaded, and has a setting under which skipping a test would not be safe. The message has the remedy. */
export class Unsupported extends Error {}
