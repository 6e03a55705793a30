import { posix } from 'node:path';

/** Wherever they are: stories, fixtures, mocks, benchmarks, and what sets tests up. */
const ANYWHERE = [
  /\.(stor(y|ies)|fixtures?|mocks?|figma|benchmark|[a-z\d]+-(spec|test))\.([cm]?[jt]sx?|vue|svelte)$/,
  /(^|\/)stories\.[jt]sx$|\.stories\.[\w-]+\.[jt]sx?$/,
  /(^|\/)(\.(storybook|ladle)|__(stories|fixtures|testfixtures|benchmarks)__|cypress)\//,
  /(^|\/)(test-setup|setup-?[tT]ests|setup-(jest|vitest)|(jest|vitest)[.-]setup)\.[cm]?[jt]sx?$/,
];

/** From the root of a project: the configs of tools, and the folders that packaging leaves out by convention. */
const AT_ROOT = [
  /^[^/]*\.(config|conf|preset)\.([\w-]+\.)?\w+$/,
  /^(\.\w+rc|vitest\.workspace)\.[cm]?[jt]s$/,
  /^(setup|noxfile|docs\/(source\/)?conf)\.py$/,
  /^(tests?|stories|examples|benchmarks)\//,
];

/**
 * Tells the files that serve development and are in no build. They may import whatever they show or check, even the
 * dependents of their own project.
 */
export function unshippedTest(projectRoots: readonly string[]): (file: string) => boolean {
  const roots = new Set(['.', ...projectRoots]);
  return (file) => {
    let root = posix.dirname(file);
    while (!roots.has(root) && root !== posix.dirname(root)) root = posix.dirname(root);
    const inProject = root === '.' ? file : file.slice(root.length + 1);
    return [...ANYWHERE, ...AT_ROOT].some((pattern) => pattern.test(inProject));
  };
}
