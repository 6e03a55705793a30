import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { withoutCloud } from '@nx-impact/plugin/audit/cloud';
import { program, run } from './commands';
import { race } from './race';
import { adopt, scratchClone } from './scratch';

export interface OverheadOptions {
  readonly runs: number;
  readonly leaveOut?: readonly string[];
}

/** The second starts no task, but calls the hook that selects. */
const COMMANDS = [
  ['show', 'projects'],
  ['run-many', '--targets=no-such-target'],
];

/** Nx commands that have nothing to do with tests, before and after `init`, and with a plugin that does nothing. */
export async function overhead(checkout: string, { runs, leaveOut }: OverheadOptions): Promise<void> {
  const clone = (): string => {
    const root = scratchClone(checkout, leaveOut);
    editNxJson(root, withoutCloud);
    return root;
  };
  const roots = { 'no plugin': clone(), 'an empty plugin': clone(), 'nx-impact': clone() };
  addEmptyPlugin(roots['an empty plugin']);
  await adopt(roots['nx-impact']);
  try {
    for (const daemon of [false, true]) {
      for (const command of COMMANDS) {
        const contenders = Object.entries(roots).map(([name, root]) => ({
          name,
          run: () => run(root, program(root, 'nx', ...command), { env: { NX_DAEMON: `${daemon}` } }),
        }));
        await race(`nx ${command[0]}, ${daemon ? 'with' : 'without'} the daemon`, contenders, runs, true);
      }
    }
  } finally {
    for (const root of Object.values(roots)) await run(root, program(root, 'nx', 'daemon', '--stop'));
  }
}

function addEmptyPlugin(root: string): void {
  const folder = join(root, 'node_modules/empty-plugin');
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "name": "empty-plugin" }');
  const hooks = `exports.createNodesV2 = ['**/project.json', () => []];\nexports.preTasksExecution = () => {};`;
  writeFileSync(join(folder, 'index.js'), `exports.name = 'empty-plugin';\n${hooks}\n`);
  editNxJson(root, (text) => applyEdits(text, modify(text, ['plugins', -1], 'empty-plugin', {})));
}

function editNxJson(root: string, edit: (text: string) => string): void {
  const file = join(root, 'nx.json');
  writeFileSync(file, edit(readFileSync(file, 'utf8')));
}
