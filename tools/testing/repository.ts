import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const projectRoot = join(__dirname, '../..');
export const bin = join(projectRoot, 'dist/cli.js');

/** New content, a `[from, to]` replacement, or null to delete the file. */
export type Files = Record<string, string | [string, string] | null>;

const created: string[] = [];
afterAll(() => created.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder that is removed after the test file. */
export function scratchFolder() {
  created.push(realpathSync(mkdtempSync(join(tmpdir(), 'nx-impact-'))));
  return created.at(-1)!;
}

/** The environment without what an enclosing Nx, Jest or git process put there. */
export function cleanEnv(extra: Record<string, string> = {}) {
  const kept = Object.entries(process.env).filter(([name]) => !/^(NX_|JEST_|GIT_|FORCE_COLOR)/.test(name));
  return { ...Object.fromEntries(kept), NX_DAEMON: 'false', NX_NO_CLOUD: 'true', NO_COLOR: '1', ...extra };
}

/** A real git repository with `files` committed on `main`. It borrows this project's `node_modules`. */
export function createRepository(files: Files, { borrowModules = true } = {}) {
  const root = scratchFolder();
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8', env: cleanEnv(), stdio: 'pipe' }).trim();
  const write = (changes: Files) => {
    for (const [path, content] of Object.entries(changes)) {
      const file = join(root, path);
      mkdirSync(dirname(file), { recursive: true });
      if (content === null) rmSync(file);
      else writeFileSync(file, typeof content === 'string' ? content : replaced(file, ...content));
    }
  };
  const commit = (changes: Files = {}) => {
    write(changes);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', 'change');
    return git('rev-parse', 'HEAD');
  };
  /** Runs the built command line. */
  const cli = (args: string[], env: Record<string, string> = {}) =>
    spawnSync(process.execPath, [bin, ...args], { cwd: root, encoding: 'utf8', env: cleanEnv(env) });

  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'test');
  git('config', 'user.email', 'test@example.com');
  // After a large commit git repacks in the background, and would still be writing when the folder is removed.
  git('config', 'maintenance.auto', 'false');
  if (borrowModules) symlinkSync(realpathSync(join(projectRoot, 'node_modules')), join(root, 'node_modules'));
  commit({ '.gitignore': 'node_modules\n.nx\ndist\n', ...files });
  return { root, git, write, commit, cli };
}

function replaced(file: string, from: string, to: string) {
  const text = readFileSync(file, 'utf8');
  if (!text.includes(from)) throw new Error(`${file} does not contain ${from}`);
  return text.replace(from, () => to);
}
