// The entry `nx-impact/api`. Its declarations are written by hand, so that the model can change without them.
import { openSnapshot } from '@nx-impact/core/snapshot';
import { analyse, publicSelection } from '@nx-impact/plugin/analysis';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace';
import type * as Api from '../../../types/api';
import { loadGraph } from './queries/load-graph';
import { gateChange } from './review/gate';

export const index: typeof Api.index = async ({ cwd = process.cwd() } = {}) => {
  const { graph } = await loadGraph(await openSnapshot(findWorkspaceRoot(cwd)));
  return {
    symbols: Array.from(graph.nodes.values(), ({ id, name, kind, language, file, line }) => ({
      id,
      name,
      kind,
      language,
      file,
      line,
    })),
    edges: graph.edges.map(({ source, target, relation, file, line }) => ({
      source,
      target,
      relation,
      file,
      line,
    })),
    unparsed: graph.unparsed,
  };
};

export const select: typeof Api.select = async ({
  cwd = process.cwd(),
  base,
  head,
  files,
  targets,
  records,
} = {}) => publicSelection(await analyse({ cwd, range: { base, head, files }, targets, records }));

export const gate: typeof Api.gate = async ({ cwd = process.cwd(), base, head } = {}) => {
  const { passed, findings } = (await gateChange(cwd, { base, head })).verdict;
  return { passed, findings };
};
