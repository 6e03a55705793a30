// Compiles modules in the main process as a test file's runtime would, through the same cache.
import { createRequire } from 'node:module';
import type { Config } from '@jest/types';
import type { Session } from '../../record';
import { watchTransformer } from '../record/transformer';
import { recordedConfig } from '../record/workers';
import { jestRunnerOf } from '../run/results';
import type { FileCoverage } from './sources';
import type { Format } from './stored';

export interface Transformed {
  readonly code: string;
}

export interface Compiler {
  compile(path: string, format: Format): Promise<Transformed>;
  /** The counters that the instrumenter put into the code, all at zero. */
  countersIn(code: string): FileCoverage | undefined;
}

export async function compilerOf(
  given: Config.ProjectConfig,
  global: Config.GlobalConfig,
  session: Session,
): Promise<Compiler> {
  const config = recordedConfig(given);
  const transformPackage = createRequire(jestRunnerOf(given)).resolve('@jest/transform');
  const plugin = createRequire(transformPackage).resolve('babel-plugin-istanbul');
  const transformer = await require(transformPackage).createScriptTransformer(config);
  // Tests take this cache's word for what a transformer read.
  watchTransformer(transformer, config, session);

  const { collectCoverage, collectCoverageFrom, coverageProvider, rootDir: globalRootDir } = global;
  const coverage = { collectCoverage, collectCoverageFrom, coverageProvider, globalRootDir };
  const optionsOf = (isModule: boolean) => ({
    ...coverage,
    isInternalModule: false,
    supportsDynamicImport: isModule || 'SyntheticModule' in require('node:vm'),
    supportsExportNamespaceFrom: isModule,
    supportsStaticESM: isModule,
    supportsTopLevelAwait: isModule,
  });
  return {
    compile: async (path, format) =>
      format === 'esm'
        ? transformer.transformAsync(path, optionsOf(true))
        : transformer.transform(path, optionsOf(false)),
    countersIn: (code) =>
      createRequire(plugin)('istanbul-lib-instrument').readInitialCoverage(code)?.coverageData,
  };
}
