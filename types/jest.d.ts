/** For Jest's `filter` option: leaves out the test files that cannot observe the change. */
declare function filter(testPaths: string[]): Promise<{ filtered: unknown[] }>;
declare namespace filter {
  /** Sets the filter in a config whose options are out of reach, such as one that a factory returns. */
  function withNxImpact<Config>(config: Config): Config;
}
export = filter;
