import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { root } from '../probe/child/paths';
import { recording } from '../probe/child/recording';
import { Inherent, Unsupported } from '../probe/child/unsupported';
import type { ProbeRequest } from '../probe/protocol';
import type { CliOptions, ViteConfig, Vitest, VitestNode } from './api';

export interface Started {
  readonly vitest: Vitest;
  /** The paths on the command line. */
  readonly filters: readonly string[];
}

/** The order in which Nx's executor looks for a config. */
export const EXECUTOR_CONFIGS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'].flatMap((extension) => [
  `vite.config.${extension}`,
  `vitest.config.${extension}`,
]);

/** Has Vitest load its config as the target would, without running anything. */
export async function startVitest(node: VitestNode, { start, projectRoot }: ProbeRequest): Promise<Started> {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env['NODE_ENV'] ?? 'test' });
  if ('args' in start) {
    const [verb, ...rest] = start.args;
    if (['bench', 'related', 'list', 'init', 'typecheck'].includes(verb ?? '')) {
      throw new Inherent(`It starts "vitest ${verb}", and only "vitest run" can be narrowed.`);
    }
    const args = verb === 'run' ? rest : start.args;
    const parsed =
      args.length > 0 ? node.parseCLI?.(['vitest', 'run', ...args]) : { filter: [], options: {} };
    if (!parsed)
      throw new Unsupported(
        'This Vitest cannot be asked about arguments: move them into its config, or use 1.6 or later.',
      );
    return { vitest: await create(node, parsed.options, []), filters: parsed.filter };
  }

  const { configFile, testFiles = [], ...options } = start.options;
  const candidates = configFile
    ? [String(configFile)]
    : EXECUTOR_CONFIGS.map((name) => `${projectRoot}/${name}`);
  const config = candidates.map((file) => resolve(root, file)).find(existsSync);
  for (const file of candidates) recording.consulted.add(file);
  if (!config) throw new Error(`there is no ${configFile ?? `Vite config in ${projectRoot}`}`);

  // The executor uses the project's root unless the config names one. As an option, it would override the config's.
  const handler = (own: { root?: string }) =>
    void (own.root = resolve(own.root ?? resolve(root, projectRoot)));
  const vitest = await create(node, { ...options, config }, [
    { name: 'root', config: { order: 'pre', handler } },
  ]);
  return { vitest, filters: testFiles as string[] };
}

/** `createVitest` leaves the shorthands of the command line to its caller. */
function create(
  node: VitestNode,
  { exclude, ...options }: CliOptions,
  plugins: readonly object[],
): Promise<Vitest> {
  for (const name of ['coverage', 'typecheck', 'browser']) {
    const value = options[name];
    if (typeof value === 'boolean' || typeof value === 'string') options[name] = { enabled: value !== false };
  }
  const typecheck = options['typecheck'] as { only?: boolean; enabled?: boolean } | undefined;
  if (typecheck?.only) typecheck.enabled ??= true;
  const cliExclude = exclude ? { cliExclude: [exclude].flat() } : {};
  const quiet = { run: true, watch: false, api: false, ui: false, open: false };
  return node.createVitest(
    'test',
    { ...options, ...cliExclude, ...quiet },
    { plugins: [...plugins, withoutWork] },
  );
}

/** In these hooks plugins compile and read the whole project, which takes seconds and changes no setting. */
const withoutWork = {
  name: 'nx-impact-probe',
  configResolved({ plugins }: ViteConfig) {
    for (const plugin of plugins.filter(({ name }) => !/^(vite:(?!dts)|vitest|alias$)/.test(name))) {
      for (const hook of ['buildStart', 'buildEnd', 'closeBundle', 'configureServer'])
        Reflect.deleteProperty(plugin, hook);
    }
  },
};
