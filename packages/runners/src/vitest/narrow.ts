// The entry `nx-impact/vitest`.
import { relative, resolve, sep } from 'node:path';
import { claimTask } from '../narrowing/claim';
import { mapConfig } from '../wiring/map-config';
import { begin, type ProjectConfig, type Vitest } from './narrow-run';
import { narrowThroughSequencer, type ViteConfig } from './narrow-sequencer';

interface Plugin {
  readonly name: string;
  config(config: ViteConfig): void;
  configureVitest(context: { vitest: Vitest; project: { config: ProjectConfig } }): void;
}

/** A Vite plugin that makes Vitest leave out the test files that cannot observe the change. */
export function nxImpact(): Plugin {
  return {
    name: 'nx-impact',
    config(config) {
      const claim = process.env['VITEST'] ? claimTask() : undefined;
      if (claim) narrowThroughSequencer(config, claim);
    },
    configureVitest({ vitest, project: { config } }) {
      const claim = claimTask();
      if (!claim) return;
      // Vitest takes a relative `dir` from the current folder, not from the root.
      const folder = resolve(config.dir || config.root);
      const patterns = Array.from(begin(vitest, claim), (path) => literalGlob(relative(folder, path)));
      // The arrays may be shared with other projects, so they are replaced.
      config.exclude = [...config.exclude, ...patterns];
      config.typecheck = { ...config.typecheck, exclude: [...config.typecheck.exclude, ...patterns] };
    },
  };
}

/** Adds `nxImpact()` to a config whose `plugins` are out of reach, such as one that a factory returns. */
export function withNxImpact<Config>(config: Config): Config {
  return mapConfig(config, (own: { plugins?: unknown[] }) => ({
    ...own,
    plugins: [...(own.plugins ?? []), nxImpact()],
  }));
}

function literalGlob(path: string): string {
  return path.replaceAll(sep, '/').replace(/[\\*?[\]{}()!+@|"]/g, '\\$&');
}
