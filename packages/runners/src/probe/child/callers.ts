import { dirname, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ownPath, packageOf } from './paths';
import { BUNDLED_CONFIG } from './recording';

const MAX_FRAMES = 40;
const FRAME = /^ +at (?:.*? \((.+):\d+:\d+\)|(?:async )?(.+):\d+:\d+)$/gm;
const known = new Map<string, boolean>();

export function isOwnCode(file: string): boolean {
  if (!known.has(file)) {
    const path = file.startsWith('file:') ? fileURLToPath(file) : file;
    const isOwn = isAbsolute(path) && ownPath(path) !== undefined && dirname(path) !== __dirname;
    known.set(file, isOwn || BUNDLED_CONFIG.test(path));
  }
  return known.get(file)!;
}

/** The file of each caller of `callee`, nearest first. */
export function callerFiles(callee: (...args: never[]) => unknown, frames = MAX_FRAMES): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] | string } = {};
  Object.assign(Error, { prepareStackTrace: (_: unknown, sites: unknown) => sites, stackTraceLimit: frames });
  Error.captureStackTrace(holder, callee);
  const { stack = [] } = holder;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // While another stack is being formatted, as by a library that reads source maps for it, V8 gives only text.
  return typeof stack === 'string'
    ? Array.from(stack.matchAll(FRAME), ([, inParentheses, bare]) => inParentheses ?? bare ?? '')
    : stack.flatMap((site) => site.getFileName() ?? []);
}

/** The installed package that holds a caller. */
export function packageOfCaller(file: string | undefined): string | undefined {
  return file && /[\\/]node_modules[\\/]/.test(file) && !isOwnCode(file) ? packageOf(file) : undefined;
}
