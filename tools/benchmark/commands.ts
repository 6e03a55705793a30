import { execFile, execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Outcome {
  readonly seconds: number;
  readonly stdout: string;
  readonly stderr: string;
  /** The start of what it said, if it failed. */
  readonly failure: string | undefined;
  /** The largest sum over the process and its descendants, if it was watched. */
  readonly peakMegabytes: number;
}

const inherited = Object.entries(process.env).filter(([name]) => !/^(NX_|GIT_|JEST_|npm_)/.test(name));
/** As in CI: no daemon and no cloud. On a busy machine, Nx would give up on a plugin that is slow to start. */
const env = {
  ...Object.fromEntries(inherited),
  NX_DAEMON: 'false',
  NX_NO_CLOUD: 'true',
  NX_PLUGIN_NO_TIMEOUTS: 'true',
  NO_COLOR: '1',
};
const samplingMs = 250;

export function git(cwd: string, ...args: string[]): string {
  const settings = [
    'user.name=benchmark',
    'user.email=benchmark@example.com',
    'core.hooksPath=no-hooks',
    'gc.auto=0',
  ];
  const all = [...settings.flatMap((setting) => ['-c', setting]), ...args];
  return execFileSync('git', all, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity }).trim();
}

/** The command line of a package's program, without the cost of npx. */
export function program(root: string, name: string, ...args: string[]): string[] {
  const manifest = join(root, 'node_modules', name, 'package.json');
  const { bin } = JSON.parse(readFileSync(manifest, 'utf8'));
  return [process.execPath, join(dirname(manifest), bin[name] ?? bin), ...args];
}

/** Times the whole process. */
export function run(
  cwd: string,
  [file, ...args]: readonly string[],
  options: { watchMemory?: boolean; env?: Record<string, string> } = {},
): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const child = spawn(file!, args, {
      cwd,
      env: { ...env, ...options.env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let [stdout, stderr, peakMegabytes] = ['', '', 0];
    const sample = async () => {
      const megabytes = await megabytesOfTree(child.pid!);
      peakMegabytes = Math.max(peakMegabytes, megabytes);
    };
    const sampler = options.watchMemory ? setInterval(sample, samplingMs) : undefined;
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    child.on('error', reject);
    child.on('close', (status) => {
      clearInterval(sampler);
      const said = `exit ${status}: ${(stderr.trim() || stdout).replace(/\s+/g, ' ').slice(0, 300)}`;
      const seconds = (performance.now() - started) / 1000;
      resolve({ seconds, stdout, stderr, failure: status === 0 ? undefined : said, peakMegabytes });
    });
  });
}

/** The output of a command that has to work. */
export async function outputOf(cwd: string, command: readonly string[]): Promise<string> {
  const { stdout, failure } = await run(cwd, command);
  if (failure) throw new Error(`${command.slice(2).join(' ')}: ${failure}`);
  return stdout;
}

function megabytesOfTree(root: number): Promise<number> {
  return new Promise((resolve) =>
    execFile('ps', ['-A', '-o', 'pid=,ppid=,rss='], (_, table) => {
      const rows = table.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
      const tree = rows.filter(([pid]) => pid === root);
      for (const [parent] of tree) tree.push(...rows.filter(([, ppid]) => ppid === parent));
      resolve(tree.reduce((sum, [, , kilobytes]) => sum + kilobytes! / 1024, 0));
    }),
  );
}
