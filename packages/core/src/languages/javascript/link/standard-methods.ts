const prototypes = [
  Object,
  Function,
  Array,
  String,
  Number,
  Map,
  Set,
  Promise,
  RegExp,
  Date,
  EventTarget,
].map(({ prototype }) => prototype as object);

const names = new Set([
  ...prototypes.flatMap((prototype) => Object.getOwnPropertyNames(prototype)),
  ...[Object, Array, Promise, JSON, Math, Reflect, Date].flatMap((owner) =>
    Object.getOwnPropertyNames(owner),
  ),
  ...['log', 'warn', 'error', 'info', 'debug', 'next'],
]);

/** On an unknown receiver, such a name far more likely means the language's own method than the workspace's. */
export function isStandardMethod(name: string): boolean {
  return names.has(name);
}
