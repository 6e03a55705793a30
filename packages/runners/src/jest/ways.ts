import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Config } from '@jest/types';
import type { Transform } from '@nx-impact/core/model';
import { digestOfSettings } from '../probe/child/settings-digest';
import { fromRoot, root, slashed } from '../probe/child/paths';
import { readTsconfig } from '../probe/child/tsconfig';
import type { Compiler } from './compiler';

/** The compiler options that projects set for themselves, and that do not decide whether a file loads. */
const PLACES = /^(outDir|rootDir|declarationDir|tsBuildInfoFile|baseUrl|paths|types|typeRoots|composite)$/;

/** How a config turns files into code, in terms that are equal for projects that do so alike. */
export function transformsOf(config: Config.ProjectConfig, compilers: readonly Compiler[]): Transform[] {
  const portable = (pattern: string): string => pattern.replaceAll(slashed(root), '<root>');
  const ignored = config.transformIgnorePatterns.map((pattern) => ({
    pattern: portable(pattern),
    digest: '',
  }));
  const compiled = config.transform.map(([pattern, path, options], index) => {
    const configFiles = compilers[index]?.configFiles.filter((file) => existsSync(file)) ?? [];
    const settings = [
      fromRoot(path),
      options,
      config.globals['ts-jest'],
      config.extensionsToTreatAsEsm,
      configFiles.map(contributionOf),
    ];
    return { pattern: portable(pattern), digest: digestOfSettings(settings, config.rootDir) };
  });
  return [...ignored, ...compiled];
}

/** Each project has a tsconfig of its own, so their options are compared. Any other config is alike only to itself. */
function contributionOf(file: string): unknown {
  if (!/^tsconfig.*\.json$/.test(basename(file))) return fromRoot(file);
  const options = Object.entries(readTsconfig(file).options).filter(([name]) => !PLACES.test(name));
  return options.sort(([a], [b]) => (a < b ? -1 : 1));
}
