import type { Config } from '@jest/types';
import type { Alias } from '@nx-impact/core/model';
import type { InstalledPackage } from '../probe/child/installed';

/** What one entry of `transform` does to the code. Paths are absolute. */
export interface Compiler {
  readonly configFiles: readonly string[];
  readonly perProjectConfigs: readonly string[];
  /** Modules, as paths or package names. */
  readonly tools: readonly string[];
  /** The specifiers that it rewrites. */
  readonly aliases: readonly Alias[];
  readonly checksTypes: boolean;
  readonly decoratorMetadata: boolean;
  readonly keepsUnusedImports: boolean;
  /** The values of `jsxImportSource`, by whatever name the compiler knows it. */
  readonly jsxSources: readonly unknown[];
  /** A transformer or a plugin that may add imports, or turn types and comments into code. */
  readonly unknown?: string | undefined;
}

export interface CompilerContext {
  readonly config: Config.ProjectConfig;
  readonly cli: InstalledPackage;
  /** The folders of the project and of those that it depends on, which may have compiler settings of their own. */
  readonly projectFolders: readonly string[];
}

export const UNKNOWN: Compiler = {
  configFiles: [],
  perProjectConfigs: [],
  tools: [],
  aliases: [],
  jsxSources: [],
  checksTypes: false,
  decoratorMetadata: true,
  keepsUnusedImports: true,
};
