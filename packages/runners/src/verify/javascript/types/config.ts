import { dirname, resolve } from 'node:path';
import type TypeScript from 'typescript';

/** From this major version on, `strict` is on unless a config turns it off. */
const STRICT_BY_DEFAULT = 6;

export function configOf(ts: typeof TypeScript, path: string): string | undefined {
  return ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json']
    .map((name) => ts.findConfigFile(dirname(path), ts.sys.fileExists, name))
    .find(Boolean);
}

/** Listing the files of a config means walking its folders, so that is left out unless `readDirectory` is given. */
export function readConfig(
  ts: typeof TypeScript,
  config: string | undefined,
  readDirectory: TypeScript.System['readDirectory'] = () => [],
): TypeScript.ParsedCommandLine | undefined {
  const reader = { ...ts.sys, readDirectory, onUnRecoverableConfigFileDiagnostic: () => {} };
  return config === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(config, {}, reader);
}

/** Whether the project's compiler keeps `null` and `undefined` out of the types that do not name them. */
export function checksForNull(ts: typeof TypeScript, path: string): boolean {
  const config = configOf(ts, path);
  const nearest = readConfig(ts, config);
  // In an Nx project the nearest config only refers to those beside it, such as tsconfig.lib.json.
  const compiling = (nearest?.projectReferences ?? [])
    .map((reference) => ts.resolveProjectReferencePath(reference))
    .filter((other) => resolve(dirname(other)) === resolve(dirname(config ?? '')))
    .map((other) => readConfig(ts, other, ts.sys.readDirectory))
    .filter((other) => other?.fileNames.some((name) => resolve(name) === resolve(path)));
  const byDefault = Number.parseInt(ts.version) >= STRICT_BY_DEFAULT;
  return (compiling.length > 0 ? compiling : [nearest]).every(
    (each) => each?.options.strictNullChecks ?? each?.options.strict ?? byDefault,
  );
}
