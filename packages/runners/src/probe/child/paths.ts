// Everything in this folder runs in a probe, which starts in the workspace root.
import { isAbsolute, relative, resolve, sep } from 'node:path';

export const root = process.cwd();

export const slashed = (path: string): string => path.replaceAll(sep, '/');

/** The path from the workspace root, which may lead out of it. */
export const fromRoot = (path: string): string => slashed(relative(root, resolve(path))) || '.';

/** The workspace path of one of the user's own files or folders. Undefined for any other. */
export function ownPath(path: string): string | undefined {
  const inner = fromRoot(path);
  return isAbsolute(inner) || /^(\.\.|\.git|\.nx)(\/|$)|(^|\/)node_modules(\/|$)/.test(inner)
    ? undefined
    : inner;
}

export function ownPaths(paths: readonly (string | null | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path && isAbsolute(path) && ownPath(path)) || []))];
}

/** The specifier that a path into `node_modules` stands for. */
function installedSpecifier(path: string): string | undefined {
  return /^.*\/node_modules\/([^.].*)$/.exec(slashed(path))?.[1];
}

/** The package that a bare specifier names, or that holds an installed file. */
export function packageOf(module: string): string | undefined {
  const specifier = installedSpecifier(module) ?? module;
  return /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0];
}

export function installedSpecifiersOf(modules: readonly string[]): string[] {
  return modules.flatMap((module) => installedSpecifier(module) ?? []);
}

export function packagesOf(modules: readonly (string | null | undefined)[]): string[] {
  return [...new Set(modules.flatMap((module) => (module && packageOf(module)) || []))];
}

/** The target of an alias, in the model's terms. */
export function aliasTarget(target: string): string {
  if (!isAbsolute(target)) return target;
  const own = ownPath(target);
  if (!own) return installedSpecifier(target) ?? target;
  return own === '.' && target.endsWith('/') ? '<root>/' : `<root>/${own}${target.endsWith('/') ? '/' : ''}`;
}
