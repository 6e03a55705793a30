/** For Jest's `filter` option: leaves out the test files that cannot observe the change. */
declare function filter(testPaths: string[]): Promise<{ filtered: unknown[] }>;
declare namespace filter {
  /** Wires a config whose options are out of reach, such as one that a factory returns, or a filter of your own. */
  function withNxImpact<Config>(config: Config): Config;
}
export = filter;
