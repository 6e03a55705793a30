import { schemaErrors } from './output-schemas';
import { createInstalledRepository } from './installed';
import type { Files } from './repository';

/** Code in which `«old→new»` marks an edit. */
const EDIT = /«([^→»]*)→([^»]*)»/g;

const version = (files: Record<string, string>, group: '$1' | '$2'): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(EDIT, group)]));

/** A workspace whose commit has the old side of every edit, and whose working tree has the new. */
export function editedWorkspace(files: Record<string, string>) {
  const all = { 'package.json': '{ "name": "workspace" }', 'nx.json': '{}', ...files };
  const repository = createInstalledRepository(version(all, '$1'));
  repository.write(version(all, '$2'));
  const cli = (args: string[], env = {}) => repository.cli(args, { NX_ISOLATE_PLUGINS: 'false', ...env });

  /** The functions by their names. */
  const verify = (args: string[] = [], env = {}) => {
    const { status, stdout, stderr } = cli(
      ['verify', '--base=main', '--json', '--budget=1800', ...args],
      env,
    );
    if (!stdout) throw new Error(stderr);
    const report = JSON.parse(stdout);
    expect(schemaErrors('verify', report)).toEqual([]);
    const named = report.functions.map((each: { id: string }) => [each.id.replace(/^.*?#/, ''), each]);
    return { status, stderr, functions: Object.fromEntries(named) };
  };
  return { ...repository, cli, verify };
}

export const differs = (input?: string, old?: string, next?: string) => ({
  verdict: 'differs',
  witness: { ...(input && { input }), ...(old && { old }), ...(next && { new: next }) },
});
export const notVerified = (reason: string, detail = '') => ({
  verdict: 'not-verified',
  reason,
  detail: expect.stringContaining(detail),
});
export const AGREES = { verdict: 'no-difference' };
export const EQUIVALENT = { verdict: 'equivalent' };
