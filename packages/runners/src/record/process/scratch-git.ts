// Tests of tools often run git in a repository that they made. It can then read nothing that they did not put there.
import { tmpdir } from 'node:os';
import type { Log } from './log';
import { absolute, dirname, kindOfPath, sep } from './originals';

const TEMPORARY = tmpdir();
/** These reach another repository, or start a program of the caller's choice. */
const REACHES_OUT =
  /^(clone|fetch|pull|push|ls-remote|submodule|bisect|-C|--git-dir.*|--work-tree.*)$|(^|[=\\/])\.\.([\\/]|$)/;

export function isScratchGit(
  args: readonly string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  log: Log,
): boolean {
  const { root } = log.session;
  if (env['GIT_DIR'] || env['GIT_WORK_TREE']) return false;
  const isWithin = (folder: string, path: string) => `${path}${sep}`.startsWith(folder + sep);
  if (args.some((arg) => REACHES_OUT.test(arg) || (arg.includes(root) && !isWithin(cwd, arg)))) return false;
  if (!isWithin(root, cwd)) return isWithin(TEMPORARY, cwd) && !isWithin(cwd, root);

  // Without a repository of its own, git would find the workspace's.
  const initsHere = args[0] === 'init' && args.slice(1).every((arg) => /^(-|\.$|main$|master$)/.test(arg));
  if (initsHere && kindOfPath(absolute(cwd, '.git')) === 'absent') log.note('write', absolute(cwd, '.git'));
  let hasRepository = false;
  for (let folder = cwd; folder !== root; folder = dirname(folder)) {
    const store = absolute(folder, '.git');
    hasRepository ||= log.has('write', store) || kindOfPath(store) === 'folder';
    if (log.has('write', folder)) return hasRepository;
  }
  return false;
}
