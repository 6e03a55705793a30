import type { SelectRequest } from '../../../model/language';
import type { Snapshot } from '../../../model/snapshot';
import type { Suite } from '../../../model/test-target';
import type { Subject } from '../dependencies/subject';
import { type ResolvedSuite, resolveTools, toolRequestsOf, withTools } from '../dependencies/tools';
import { createResolvers, mayResolveDifferently } from '../resolve/resolver';

/** Follows the modules that a runner's settings name to their sources, and to a change that makes one lead elsewhere. */
export async function withResolvedTools(request: SelectRequest): Promise<SelectRequest> {
  const { comparison, workspace } = request;
  const { base, head } = comparison;
  const workingTree = head.commit === undefined ? head : undefined;
  const open = (snapshot: Snapshot) => createResolvers(snapshot, workspace, workingTree);
  const now = await open(head);
  const before = mayResolveDifferently(comparison) ? await open(base) : now;

  const resolveSuite = (suite: Suite): ResolvedSuite => {
    const requests = toolRequestsOf(suite, head);
    const found = resolveTools(now, suite, requests);
    const isRedirected = JSON.stringify(found) !== JSON.stringify(resolveTools(before, suite, requests));
    const redirections = comparison.changes
      .filter(({ kind, path }) => isRedirected && (kind !== 'modified' || path.endsWith('.json')))
      .map(({ path }): Subject => ({ kind: 'content', file: path }));
    const resolved = withTools(suite, found);
    return { ...resolved, toolSources: [...(resolved.toolSources ?? []), ...redirections] };
  };
  return { ...request, suites: request.suites.map((run) => ({ ...run, suite: resolveSuite(run.suite) })) };
}
