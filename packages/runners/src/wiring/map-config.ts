/** Changes a config that is an object, a promise of one, or a function that returns either. */
export function mapConfig<Config, Value>(config: Config, change: (value: Value) => Value): Config {
  if (typeof config === 'function')
    return ((...args: unknown[]) => mapConfig(config(...args), change)) as Config;
  // A promise from another realm, as a test's is, fails `instanceof`.
  const { then } = config as Partial<PromiseLike<unknown>>;
  return (
    then ? then.call(config, (value) => mapConfig(value, change)) : change(config as unknown as Value)
  ) as Config;
}
