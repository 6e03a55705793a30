// The names by which instrumented JavaScript and its harness find each other.

/** A function on `process`. Jest gives each test a global object of its own, and copies such functions into it. */
export const HOOK = '__nxImpact';

/** The method that a class gets, which returns its `#private` members. */
export const PRIVATE_MEMBERS = '__nxImpactPrivate';

/** Starts the path of what a CommonJS module puts on its exports, which is no variable. */
export const EXPORTS = 'module.exports';
