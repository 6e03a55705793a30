import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { git, records } from '@nx-impact/core/snapshot';
import { relocated, type Relocation } from './copy';

const PATH_VARIABLES = ['PATH', 'NODE_PATH', 'PYTHONPATH', 'PWD', 'INIT_CWD'];

/** The variables under which Nx, started in the scratch workspace at `root`, leaves the checkout's data alone. */
export function nxVariables(root: string): Record<string, string> {
  return {
    // A daemon would outlive the folder.
    NX_DAEMON: 'false',
    NX_WORKSPACE_ROOT_PATH: root,
    NX_CACHE_DIRECTORY: join(root, '.nx', 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(root, '.nx', 'workspace-data'),
  };
}

/** The variables under which tools find the code of the scratch folder, where they would find the checkout's. */
export async function toolVariables(relocation: Relocation): Promise<Record<string, string>> {
  const variables: Record<string, string> = {
    // Otherwise they would install into the environments that the checkout has lent.
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
  };
  for (const name of PATH_VARIABLES) {
    const paths = process.env[name]?.split(delimiter);
    if (paths) variables[name] = paths.map((path) => relocated(relocation, path) ?? path).join(delimiter);
  }
  // An editable installation points at the checkout, and this variable is searched before it.
  const sources = await pythonSources(relocation.to);
  if (sources.length > 0)
    variables['PYTHONPATH'] = [variables['PYTHONPATH'], ...sources].filter(Boolean).join(delimiter);
  return variables;
}

async function pythonSources(top: string): Promise<string[]> {
  const pathspecs = ['pyproject.toml', 'setup.py', 'setup.cfg'].map((name) => `:(glob)**/${name}`);
  const manifests = records(await git(top, ['ls-files', '-z', '--', ...pathspecs]));
  const projects = new Set(manifests.map((path) => join(top, dirname(path))));
  return [...projects].map((folder) => (existsSync(join(folder, 'src')) ? join(folder, 'src') : folder));
}

/** Runs `work` with these variables set, for this process and those that it starts. */
export async function withVariables<Result>(
  variables: Readonly<Record<string, string>>,
  work: () => Promise<Result>,
): Promise<Result> {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
