/** One value for the thread, however many of this package's bundles it has loaded. */
export function perThread<Value>(name: string, create: () => Value): Value {
  const key = Symbol.for(`nx-impact.${name}`);
  if (!Object.hasOwn(globalThis, key)) Object.defineProperty(globalThis, key, { value: create() });
  return Reflect.get(globalThis, key);
}
