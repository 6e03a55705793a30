import { posix } from 'node:path';
import type { Resolution } from '../../../model/resolution';
import type { Snapshot } from '../../../model/snapshot';
import type { Suite, ToolRequest } from '../../../model/test-target';
import { type Resolvers, tsconfigView } from '../resolve/resolver';
import type { Subject } from './subject';

/** Compilers import these into the code that they write. */
export const COMPILER_HELPERS = ['tslib', '@swc/helpers', '@babel/runtime'];

/** A suite whose tools are all files of one revision or packages. */
export interface ResolvedSuite extends Suite {
  /** What else the tools come from, such as builds. */
  readonly toolSources?: readonly Subject[];
}

/** Node loads many tools by itself, without the runner's aliases and under its own conditions. */
const NODE_VIEW = { ...tsconfigView, tsconfig: 'none', unknownConditions: true } as const;

/** A name in a runner's settings may be that of a workspace package, and a path may lack its extension or lead into build output. */
export function toolRequestsOf(suite: Suite, { files }: Snapshot): ToolRequest[] {
  const unlisted = [...suite.toolModules, ...suite.setupFiles].filter((path) => !files.has(path));
  return [
    ...(suite.toolRequests ?? []),
    ...unlisted.map((path) => ({ specifier: `./${path}`, folder: '.' })),
  ];
}

export function withTools(suite: Suite, found: readonly Resolution[]): ResolvedSuite {
  const files = found.flatMap((each) => (each.kind === 'file' ? [each.path] : []));
  const packages = found.flatMap((each) => (each.kind === 'package' ? [each.name] : []));
  return {
    ...suite,
    toolModules: [...new Set([...suite.toolModules, ...files])],
    packages: [...new Set([...suite.packages, ...packages])],
    toolSources: found.flatMap(buildOf),
  };
}

export function resolveTools(
  resolvers: Resolvers,
  { modules }: Suite,
  requests: readonly ToolRequest[],
): Resolution[] {
  if (requests.length === 0) return [];
  const views = [NODE_VIEW, ...(modules ? [modules.resolution] : [])].map(resolvers);
  return requests.flatMap(({ specifier, folder }) => {
    const importer = posix.join(folder, 'package.json');
    const found = views.flatMap((resolve) => [
      resolve(importer, specifier, 'import'),
      resolve(importer, specifier, 'require'),
    ]);
    return found.flatMap((resolution) => [resolution, ...(resolution.alternatives ?? [])]);
  });
}

function buildOf(resolution: Resolution): Subject[] {
  if (resolution.kind === 'generated') return [{ kind: 'generated', file: resolution.path }];
  if (resolution.kind !== 'file' || !resolution.builtBy) return [];
  return [{ kind: 'generated', file: resolution.builtBy, name: 'build' }];
}
