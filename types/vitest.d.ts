/** A Vite plugin that makes Vitest leave out the test files that cannot observe the change. */
export declare function nxImpact(): { name: string };
/** Adds `nxImpact()` to a config whose `plugins` are out of reach, such as one that a factory returns. */
export declare function withNxImpact<Config>(config: Config): Config;
