// Tells what a test does from what its runner does to load it. In doubt, a call is the test's.
import { memoise } from '@nx-impact/core/model';
import { callerFiles } from '../../probe/child/callers';
import type { Log } from './log';
import { dirname, fileURLToPath, sep } from './originals';
import { perThread } from './per-thread';

/** `node` is Node's own loader of modules, and `checker` the runner's type checker, which reads the whole program. */
export type Caller = 'test' | 'runner' | 'checker' | 'node';

/** These compile modules as they are loaded, or read them to map a stack trace. */
const LOADERS =
  /^(tsx|ts-node|esbuild-register|pirates|tsconfig-paths|@swc-node\/.*|@(babel|swc)\/register|(@cspotcode\/)?source-map-support)$/;
/** This evaluates what it reads, past Node and the runner. Unless every script is watched, only the read shows a module. */
const EVALUATOR = 'jiti';
/** A loader's compiler reads modules. A test's may read anything. */
const COMPILERS = /^(typescript|esbuild|get-tsconfig|@swc\/.*|@babel\/.*|oxc-.*|@oxc-.*)$/;
const TYPE_CHECKERS = /^(typescript|ts-jest|jest-preset-angular)$/;
const FRAMES = 32;

export const thread = perThread('scripts', () => ({ watchesScripts: false }));

/** `requirer` looks past Node's loader, at the module that asked it. */
export function callerOf({ session, options }: Log, wanted?: 'requirer'): Caller {
  const files = wanted ? callersOutsideNode() : callers();
  const [nearest] = files;
  if (nearest === undefined) return 'test';
  if (nearest.startsWith('node:')) return 'node';
  const runner = TYPE_CHECKERS.test(packageOf(nearest)) ? 'checker' : 'runner';
  if (options.isRunner?.(nearest, files) || isLoader(nearest)) return runner;
  if (!COMPILERS.test(packageOf(nearest))) return 'test';
  const employer = files.find((file) => isOwnPath(session.root, file) || isLoader(file));
  return employer && !isOwnPath(session.root, employer) ? runner : 'test';
}

/** The file of each caller, nearest first. */
export function callersOutsideNode(): string[] {
  return callers().filter((file) => !file.startsWith('node:'));
}

function callers(): string[] {
  return callerFiles(callers, FRAMES)
    .map(pathOfCaller)
    .filter((path) => path !== undefined);
}

/** Undefined for a go-between. The same few files recur in thousands of stacks, and parsing a URL is slow. */
const pathOfCaller = memoise((file: string): string | undefined => {
  const path = file.startsWith('file:') ? fileURLToPath(file) : file;
  return isGoBetween(path) ? undefined : path;
});

export function isRunners(log: Log, wanted?: 'requirer'): boolean {
  return /^(runner|checker)$/.test(callerOf(log, wanted));
}

/** Whether an absolute path lies in the workspace, and not among its installed packages. */
export function isOwnPath(root: string, path: string): boolean {
  const isInside = path === root || path.startsWith(root + sep);
  return isInside && !path.includes(`${sep}node_modules${sep}`, root.length);
}

/** The name of the installed package that holds a file, or an empty string. */
export function packageOf(file: string): string {
  const name = /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file)?.[1];
  return name?.replace('\\', '/') ?? '';
}

function isLoader(file: string): boolean {
  const name = packageOf(file);
  return LOADERS.test(name) || (name === EVALUATOR && thread.watchesScripts);
}

function isGoBetween(file: string): boolean {
  if (file.startsWith('node:')) return !file.startsWith('node:internal/modules/');
  return dirname(file) === __dirname || packageOf(file) === 'graceful-fs';
}
