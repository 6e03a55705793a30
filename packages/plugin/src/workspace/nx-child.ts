// The entry of the child process that asks the workspace's own Nx for its graph. It starts in the workspace root.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Devkit from '@nx/devkit';
import { serve } from '@nx-impact/core/child';
import { messageOf, UserError } from '@nx-impact/core/model';
import { readEnvFile, readJsonc, WORKSPACE_ENV_FILES } from '@nx-impact/runners/probe';
import type { NxAnswer, NxQuestion } from './ask-nx';
import { toWorkspace } from './convert';
import { localPluginPaths } from './local-plugins';

const root = process.cwd();
// From here, Node finds the installation of Nx's wrapper script first, and then the workspace's.
const requireInstalled = createRequire(join(root, '.nx', 'installation', 'index.js'));

function loadNx(): typeof Devkit {
  try {
    requireInstalled.resolve('nx/package.json');
  } catch {
    throw new UserError(`Nx is not installed in ${root}: install the workspace's dependencies first.`);
  }
  // This is what @nx/devkit re-exports. Unlike that package, it is in every workspace, in the right version.
  return requireInstalled('nx/src/devkit-exports');
}

async function ask({ withSource }: NxQuestion): Promise<NxAnswer> {
  for (const variables of WORKSPACE_ENV_FILES.map(readEnvFile))
    for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
  const nx = loadNx();
  const own = nx.readJsonFile<Devkit.NxJsonConfiguration>('nx.json');
  const inherited = own.extends && nx.readJsonFile(createRequire(join(root, 'nx.json')).resolve(own.extends));
  const nxJson = { ...inherited, ...own };
  const graph = await nx.createProjectGraphAsync({ exitOnError: false });
  const tsconfig = ['tsconfig.base.json', 'tsconfig.json'].find(existsSync);
  const aliases = (tsconfig && readJsonc(tsconfig)?.compilerOptions?.paths) || {};
  return {
    workspace: toWorkspace(graph, nxJson, root),
    pluginPaths: localPluginPaths(nxJson, graph, aliases),
    ...(withSource && { source: { graph, nxJson } }),
  };
}

function explain(error: unknown): string {
  if (error instanceof UserError) return error.message;
  const [cause = error] = (error as { getErrors?: () => unknown[] }).getErrors?.() ?? [];
  const lines = messageOf(cause).split('\n');
  const summary = lines.filter((line) => line.trim() && !/^\s*at /.test(line)).slice(0, 3);
  const text = summary.map((line) => line.trim()).join(' ');
  return `Nx cannot compute the project graph (${text}): run "nx show projects --verbose" and fix what it reports.`;
}

serve((question: NxQuestion) =>
  ask(question).catch((error: unknown) => {
    throw new Error(explain(error), { cause: error });
  }),
);
