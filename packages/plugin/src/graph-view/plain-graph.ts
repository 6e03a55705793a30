import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { CreateNodesResultV2 } from '@nx/devkit';
import { bundlePath } from '@nx-impact/core/model';
import type { SymbolProjects } from './symbol-projects';

const VARIABLE = 'NX_IMPACT_GRAPH';
/** Nx gives a project the files under its root, so this is a folder that no workspace has. */
const FOLDER = '(symbols)';

let symbols: Promise<SymbolProjects> | undefined;

/**
 * The symbols as projects, if the variable asks for them and this graph is computed for `nx graph` alone.
 * `files` are those that `createNodes` was given: Nx wants every project to come from one.
 */
export async function symbolNodes(files: readonly string[], root: string): Promise<CreateNodesResultV2> {
  const wanted = process.env[VARIABLE];
  if (!wanted || wanted === 'false' || !files[0] || !(await servesNxGraph())) return [];
  const { nodes, dependencies } = await (symbols ??= computeView(wanted, root));
  const projects = Object.values(nodes).map(({ name, data: { root, metadata } }) => {
    // Nx caches other kinds of edge with the file that they come from, and would find them there next time.
    const implicitDependencies = dependencies[name]!.map(({ target }) => target);
    // The viewer capitalises a description, and shows a tag as it is, in the node's panel too.
    const { description, ...rest } = metadata ?? {};
    const project = {
      name,
      projectType: 'library',
      tags: [description],
      metadata: rest,
      implicitDependencies,
    };
    return [`${FOLDER}/${root}`, project];
  });
  return [[files[0], { projects: Object.fromEntries(projects) }]];
}

/** Nx does not tell a plugin the command. Plugins run in children of that command, or of the daemon. */
async function servesNxGraph(): Promise<boolean> {
  const isGraph = (command: string) => /(^|[\s/\\"])nx(\.js)?"?\s+(dep-)?graph(\s|$)/.test(command);
  if (!process.argv[1]?.includes('plugin-worker')) return isGraph(process.argv.join(' '));
  const { default: find } = require('find-process') as typeof import('find-process');
  return (await find('pid', process.ppid)).some(({ cmd }) => isGraph(cmd));
}

async function computeView(wanted: string, root: string): Promise<SymbolProjects> {
  const flags = wanted === 'true' ? [] : [wanted === 'affected' ? '--affected' : `--focus=${wanted}`];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [bundlePath('cli'), 'graph', '--json', ...flags],
    { cwd: root, env: { ...process.env, [VARIABLE]: '' }, maxBuffer: Infinity },
  ).catch((error) => {
    throw new Error(`${VARIABLE}=${wanted}: ${error.stderr || error.message}`);
  });
  process.stderr.write(stderr);
  return JSON.parse(stdout).graph;
}
