import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Config } from '@jest/types';
import type { Alias, ResolutionSettings } from '@nx-impact/core/model';
import { aliasTarget, fromRoot, ownPaths, packageOf, slashed } from '../probe/child/paths';
import { readTsconfig, searchUpwards } from '../probe/child/tsconfig';
import { Unsupported } from '../probe/child/unsupported';
import type { EnvironmentRules } from '../probe/protocol';
import { customConditions } from './environments';
import type { Compiler } from './compiler';

const NX_RESOLVERS = ['@nx/jest', '@nrwl/jest'];
/** These change only which file of an installed package is loaded, or let `.js` stand for `.ts`. */
const PLAIN_RESOLVERS = [
  'jest-preset-angular',
  'ts-jest-resolver',
  'jest-ts-webcompat-resolver',
  'jest-pnp-resolver',
];
/** Nx's resolver falls back on TypeScript, with the first of these that it finds. */
const NX_TSCONFIGS = ['tsconfig.spec.json', 'tsconfig.test.json', 'tsconfig.jest.json', 'tsconfig.json'];
const NX_STYLES: Alias = {
  pattern: '\\.(css|scss|sass|less)$',
  flags: '',
  replacements: ['identity-obj-proxy'],
  replaces: 'specifier',
};

export function resolutionOf(
  config: Config.ProjectConfig,
  nativeModules: boolean,
  compilers: readonly Compiler[],
): { resolution: ResolutionSettings; configFiles: readonly string[] } {
  const resolver = config.resolver && (packageOf(config.resolver) ?? fromRoot(config.resolver));
  const isNx = NX_RESOLVERS.includes(resolver ?? '');
  if (resolver && !isNx && !PLAIN_RESOLVERS.includes(resolver)) {
    throw new Unsupported(
      `The Jest resolver ${resolver} is unknown: use moduleNameMapper or Nx's resolver instead.`,
    );
  }
  const searched = isNx ? NX_TSCONFIGS.flatMap((name) => searchUpwards(config.rootDir, name)) : [];
  const found = searched.findIndex(existsSync);
  const tsconfig = searched[found];

  const platforms = [config.haste.defaultPlatform, config.haste.platforms?.find((name) => name === 'native')];
  const infixes = [...platforms.flatMap((platform) => (platform ? [`.${platform}`] : [])), ''];
  const extensions = infixes.flatMap((infix) =>
    config.moduleFileExtensions.map((name) => `${infix}.${name}`),
  );
  const mapped = config.moduleNameMapper.map(([pattern, targets]): Alias => ({
    pattern,
    flags: '',
    replacements: [targets].flat().map(aliasTarget),
    replaces: 'specifier',
  }));
  const directories = config.moduleDirectories.map((name) => resolve(config.rootDir, name));
  return {
    configFiles: tsconfig ? [...searched.slice(0, found), ...readTsconfig(tsconfig).files] : searched,
    resolution: {
      conditions: conditionsOf(config, /jsdom/.test(environmentNameOf(config))),
      importsAreRequires: !nativeModules,
      extensions: [...new Set([...extensions, ...(isNx ? ['.ts', '.tsx', '.js', '.jsx'] : [])])],
      mainFields: ['main'],
      aliases: [...compilers.flatMap(({ aliases }) => aliases), ...mapped, ...(isNx ? [NX_STYLES] : [])],
      modulePaths: ownPaths([...directories, ...(config.modulePaths ?? [])]),
      tsconfig: tsconfig ? [fromRoot(tsconfig)] : 'none',
      tsconfigOrder: 'fallback',
    },
  };
}

export function environmentRulesOf(config: Config.ProjectConfig): EnvironmentRules {
  const platform = (isBrowser: boolean) => ({
    conditions: conditionsOf(config, isBrowser),
    mainFields: ['main'],
  });
  return {
    name: environmentNameOf(config),
    byGlob: [],
    folder: fromRoot(config.rootDir),
    platforms: { browser: platform(true), server: platform(false) },
  };
}

function environmentNameOf({ testEnvironment, rootDir }: Config.ProjectConfig): string {
  return packageOf(testEnvironment) ?? `./${slashed(relative(rootDir, testEnvironment))}`;
}

function conditionsOf({ testEnvironmentOptions }: Config.ProjectConfig, isBrowser: boolean): string[] {
  const custom = testEnvironmentOptions['customExportConditions'] as string[] | undefined;
  return customConditions(custom ?? (isBrowser ? ['browser'] : ['node', 'node-addons']));
}
