import { posix } from 'node:path';
import { anyGlob } from '@nx-impact/core/globs';
import type { Snapshot } from '@nx-impact/core/model';
import type { Command } from '../command/commands';
import type { NodeTestArguments } from './arguments';

const TEST_NAME = /(^|\/)(test\/.+|test|test-[^/]+|[^/]+[._-]test)$/;
/** Before, Node took folders and no globs. */
const GLOBS_FROM = 21;

/** The files that this process's Node would run. The task is taken to have the same one. */
export function testFilesOf(command: Command, parsed: NodeTestArguments, head: Snapshot): string[] {
  const { cwd, shellGlobs = [] } = command;
  const files = [...head.files.keys()];
  const matching = (glob: string, options?: object) =>
    files.filter(anyGlob([posix.join(cwd.replace(/[()[\]{}*?!+@]/g, '\\$&'), glob)], options));
  const takesGlobs = parseInt(process.versions.node) >= GLOBS_FROM;
  const script = stripsTypes(parsed) ? /\.[cm]?[jt]s$/ : /\.[cm]?js$/;

  const searched = (folder: string) => {
    const prefix = folder === '.' ? '' : `${folder}/`;
    // Node 20 runs all that is in a folder named test, also when it starts there.
    const start = !takesGlobs && posix.basename(folder) === 'test' ? 'test/' : '';
    const isTest = (path: string) => {
      const inner = path.slice(prefix.length);
      const isHidden = takesGlobs && /(^|\/)\./.test(inner);
      return script.test(inner) && !isHidden && TEST_NAME.test(start + inner.replace(script, ''));
    };
    return files.filter((path) => path.startsWith(prefix) && isTest(path));
  };

  const named = (word: string): string[] => {
    // To sh, `**` is `*`. A glob that it cannot expand reaches Node as it is.
    const isExpanded = shellGlobs.includes(word) && process.platform !== 'win32';
    const expanded = isExpanded ? matching(word.replace(/\*+/g, '*'), { nobrace: true, noext: true }) : [];
    if (expanded.length > 0) return expanded;
    const path = posix.join(cwd, word).replace(/\/$/, '');
    if (head.files.has(path)) return [path];
    return takesGlobs ? matching(word) : searched(path);
  };

  const found = parsed.paths.length > 0 ? parsed.paths.flatMap(named) : searched(cwd);
  return [...new Set(found)].sort();
}

function stripsTypes({ valuesOf }: NodeTestArguments): boolean {
  if (valuesOf(/^--no-(experimental-)?strip-types$/).length > 0) return false;
  const isDefault = Boolean(Reflect.get(process.features, 'typescript'));
  return isDefault || valuesOf(/^--experimental-(strip|transform)-types$/).length > 0;
}
