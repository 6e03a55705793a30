/** Has Playwright record its spec files in tasks of Nx, and leave out those whose record holds. */
export function withNxImpact<Config>(config: Config): Config;
