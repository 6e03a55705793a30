import { spawn, spawnSync } from 'node:child_process';
import { UserError } from '../model/error';

/** Inside a hook these describe the top of the repository or a temporary index, not the workspace. */
const inherited = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|\w+_PATHSPECS)$/;

function optionsFor(cwd: string) {
  const kept = Object.entries(process.env).filter(([name]) => !inherited.test(name));
  // Without optional locks git never rewrites an index, and its messages are recognised in English.
  const env = { ...Object.fromEntries(kept), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
  return { cwd, env, windowsHide: true };
}

interface GitResult {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

function runGit(cwd: string, args: readonly string[], input?: string): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, optionsFor(cwd));
    const stdout: Buffer[] = [];
    let stderr = '';
    child.on('error', (error) => reject(cannotStart(error)));
    child.stdout.on('data', (chunk) => stdout.push(chunk));
    child.stderr.on('data', (chunk) => (stderr += chunk));
    child.on('close', (status) => resolve({ status, stdout: Buffer.concat(stdout).toString(), stderr }));
    // A git that stops reading has failed, and its status says so.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** What a git command printed. Any failure is a UserError. */
export async function gitOutput(cwd: string, args: readonly string[], input?: string): Promise<GitResult> {
  const result = await runGit(cwd, args, input);
  if (result.status !== 0) throw failure(cwd, args, result.stderr);
  return result;
}

export async function git(cwd: string, args: readonly string[], input?: string): Promise<string> {
  return (await gitOutput(cwd, args, input)).stdout;
}

/** The one-line answer to a question that may have none, such as the commit of a ref. */
export async function askGit(cwd: string, args: readonly string[]): Promise<string | undefined> {
  const { status, stdout } = await runGit(cwd, args);
  return status === 0 ? stdout.trim() : undefined;
}

export function gitBytes(cwd: string, args: readonly string[], input: string): Buffer {
  const result = spawnSync('git', args, { ...optionsFor(cwd), input, maxBuffer: Infinity });
  if (result.status === 0) return result.stdout;
  throw result.stderr ? failure(cwd, args, result.stderr.toString()) : cannotStart(result.error);
}

/** The records of a command that was given `-z`. */
export function records(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

function cannotStart(error: Error | undefined) {
  return new UserError(`Could not start git (${error?.message}): install it and put it on the PATH.`);
}

function failure(cwd: string, args: readonly string[], stderr: string) {
  if (/not a git repository/i.test(stderr)) {
    return new UserError(`${cwd} is not in a git repository: run this in a clone, or run git init.`);
  }
  if (/promisor remote/.test(stderr)) {
    return new UserError(
      'This partial clone lacks files that git could not fetch: make its remote reachable, or clone without --filter.',
    );
  }
  const message = stderr.replace(/^(fatal|error): /gm, '').replace(/\s+/g, ' ');
  return new UserError(`git ${args[0]} failed in ${cwd}: ${message.trim()}`);
}
