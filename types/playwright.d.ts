/** Has Playwright record its spec files in tasks of Nx, and leave out those whose record holds. */
export function withNxImpact<Config>(config: Config): Config;
/** A Vite plugin for a build that ships no source maps. It keeps them for the recorder, out of the build's output. */
export function keepSourceMaps(): { name: string };
