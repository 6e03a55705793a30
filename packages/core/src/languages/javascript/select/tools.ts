import { posix } from 'node:path';
import type { SelectRequest } from '../../../model/language';
import type { Resolution } from '../../../model/resolution';
import type { Snapshot } from '../../../model/snapshot';
import type { Suite, ToolRequest } from '../../../model/test-target';
import { createResolvers, mayResolveDifferently, type Resolvers, tsconfigView } from '../resolve/resolver';
import type { Subject } from './subject';

/** A suite whose tools are all files of the head or packages. */
export interface ResolvedSuite extends Suite {
  /** What else the tools come from: builds, and a change that makes a name lead to another tool. */
  readonly toolSources?: readonly Subject[];
}

/** Node loads many tools by itself, without the runner's aliases and under its own conditions. */
const NODE_VIEW = { ...tsconfigView, tsconfig: 'none', unknownConditions: true } as const;

/**
 * Follows the modules that a runner's settings name to their sources. A name may be that of a workspace package, and a
 * path may lack its extension or lead into build output.
 */
export async function withResolvedTools(request: SelectRequest): Promise<SelectRequest> {
  const { comparison, workspace } = request;
  const { base, head } = comparison;
  const workingTree = head.commit === undefined ? head : undefined;
  const open = (snapshot: Snapshot) => createResolvers(snapshot, workspace, workingTree);
  const now = await open(head);
  const before = mayResolveDifferently(comparison) ? await open(base) : now;

  const resolveSuite = (suite: Suite): ResolvedSuite => {
    const unlisted = [...suite.toolModules, ...suite.setupFiles].filter((path) => !head.files.has(path));
    const requests = [
      ...(suite.toolRequests ?? []),
      ...unlisted.map((path) => ({ specifier: `./${path}`, folder: '.' })),
    ];
    const found = resolveAll(now, suite, requests);
    const isRedirected = JSON.stringify(found) !== JSON.stringify(resolveAll(before, suite, requests));
    const redirections = comparison.changes
      .filter(({ kind, path }) => isRedirected && (kind !== 'modified' || path.endsWith('.json')))
      .map(({ path }): Subject => ({ kind: 'content', file: path }));
    const files = found.flatMap((each) => (each.kind === 'file' ? [each.path] : []));
    const packages = found.flatMap((each) => (each.kind === 'package' ? [each.name] : []));
    return {
      ...suite,
      toolModules: [...new Set([...suite.toolModules, ...files])],
      packages: [...new Set([...suite.packages, ...packages])],
      toolSources: [...found.flatMap(buildOf), ...redirections],
    };
  };
  return { ...request, suites: request.suites.map((run) => ({ ...run, suite: resolveSuite(run.suite) })) };
}

function resolveAll(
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
