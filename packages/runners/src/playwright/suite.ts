import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { types } from 'node:util';
import type { FullConfig, FullProject } from '@playwright/test';
import { wordsOfNodeOptions } from '../command/node-flags';
import { fromRoot, ownPaths } from '../probe/child/paths';
import { globPattern, pathPattern } from '../probe/child/patterns';
import { preloadsOf, toolsOf } from '../probe/child/tools';
import { readTsconfig, searchUpwards } from '../probe/child/tsconfig';
import type { Pattern, SuiteSettings, TestPatterns } from '../probe/protocol';
import { filterSources, type Flags } from './flags';
import { servesOthers, unrecordedBrowser } from './projects';

/** What Playwright's loader returns. Only `config` is public. */
export interface LoadedConfig {
  readonly config: FullConfig;
  readonly configDir: string;
  readonly globalSetups: readonly string[];
  readonly globalTeardowns: readonly string[];
  readonly singleTSConfigPath?: string | undefined;
}

const CONFIG_EXTENSIONS = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'];
const MODULE_EXTENSIONS = ['.js', '.ts', '.jsx', '.tsx', '.mjs', '.mts', '.cjs', '.cts', '.json'];
const NOT_A_MODULE: Pattern = ['^(?!.*\\.[cm]?[jt]sx?$)', ''];
const NODE = { conditions: ['node'], mainFields: ['main'] };

/** One project of the config. */
export function toSuite(project: FullProject, loaded: LoadedConfig, flags: Flags): SuiteSettings {
  const { config, configDir, globalSetups, globalTeardowns } = loaded;
  const preloads = preloadsOf(wordsOfNodeOptions(process.env['NODE_OPTIONS']));
  const reporters = config.reporter.map(([name]) => name).filter((name) => /[\\/]/.test(name));
  const tools = toolsOf([...globalSetups, ...globalTeardowns, ...reporters, ...preloads.modules], configDir);
  const named = flags.tsconfig ?? loaded.singleTSConfigPath;
  const searched = named ? [named] : searchUpwards(project.testDir, 'tsconfig.json');
  const tsconfigs = searched.flatMap((file) => (existsSync(file) ? readTsconfig(file).files : file));
  // A new config file beside the old one may take its place.
  const rivals = CONFIG_EXTENSIONS.map((extension) => join(configDir, `playwright.config.${extension}`));
  const browser = unrecordedBrowser(project);
  const isServing = servesOthers(project, config.projects);
  // Filters on the command line do not apply to a project that others depend on.
  const filters = isServing ? [] : filterSources(flags);

  return {
    tests: [testPatternsOf(project, filters)],
    typeTests: [],
    configFiles: ownPaths([config.configFile, ...rivals, ...tsconfigs, ...preloads.files]),
    perProjectConfigs: [],
    ...tools,
    setupFiles: [],
    packages: ['@playwright/test', 'playwright', ...tools.packages],
    environments: {
      name: 'node',
      byGlob: [],
      folder: fromRoot(configDir),
      platforms: { browser: NODE, server: NODE },
    },
    endToEnd: {
      sign: 'it runs Playwright',
      servesOthers: isServing,
      unrecordable: browser && `runs in ${browser}, which cannot be recorded`,
    },
    modules: {
      resolution: {
        ...NODE,
        // The app is bundled under conditions of its own.
        unknownConditions: true,
        importsAreRequires: false,
        extensions: MODULE_EXTENSIONS,
        aliases: [],
        modulePaths: [],
        tsconfig: 'nearest',
        tsconfigOrder: 'first',
      },
      nativeModules: true,
      decoratorMetadata: true,
      keepsUnusedImports: true,
      typeChecks: 'none',
      mockRoots: [],
    },
  };
}

function testPatternsOf(project: FullProject, filters: readonly string[]): TestPatterns {
  const wanted = filters.join('|');
  const unwanted = wanted ? [pathPattern(`^(?!.*(?:${wanted}))`, 'i')] : [];
  return {
    folders: [fromRoot(project.testDir)],
    absolute: true,
    include: [project.testMatch].flat().map(patternOf),
    exclude: [...[project.testIgnore].flat().map(patternOf), NOT_A_MODULE, ...unwanted],
  };
}

function patternOf(pattern: string | RegExp): Pattern {
  if (types.isRegExp(pattern)) return pathPattern(pattern.source, pattern.flags.replace(/[gy]/g, ''));
  const [source] = globPattern(pattern.startsWith('**/') ? pattern : `**/${pattern}`);
  return [source, 'i'];
}
