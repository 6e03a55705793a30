/** For Jest's `filter` option: leaves out the test files that cannot observe the change. */
declare function filter(testPaths: string[]): Promise<{ filtered: unknown[] }>;
export = filter;
