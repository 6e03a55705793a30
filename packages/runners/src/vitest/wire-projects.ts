import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import type { ArrayExpression, Node, ObjectExpression } from 'oxc-parser';
import { anyGlob } from '@nx-impact/core/globs';
import type { Snapshot } from '@nx-impact/core/model';
import { propertyOf, stringOf } from '../wiring/config-module';
import { firstIn } from '../wiring/starts';
import { CONFIGS } from './wire-locate';

type Literal = ObjectExpression | ArrayExpression | undefined;

export interface Projects {
  /** The projects that are written in the file, and inherit nothing from it. */
  readonly inline: readonly ObjectExpression[];
  /** The configs of the other projects. */
  readonly next: readonly string[];
}

/** Each project of a config, or of a workspace file, has plugins of its own. */
export function projectsOf(
  folder: string,
  config: Literal,
  literal: (node: Node | null | undefined) => Literal,
  files: Snapshot,
): Projects {
  const member = (object: Literal, name: string) =>
    object?.type === 'ObjectExpression' ? literal(propertyOf(object, name)?.value) : undefined;
  const test = member(config, 'test');
  const list =
    config?.type === 'ArrayExpression' ? config : (member(test, 'projects') ?? member(test, 'workspace'));
  if (list?.type !== 'ArrayExpression') return { inline: [], next: [] };

  const inline = list.elements
    .map(literal)
    .filter((project) => project?.type === 'ObjectExpression')
    .filter((project) => !inherits(project, folder, files));
  return {
    inline,
    next: matchingConfigs(
      folder,
      list.elements.flatMap((at) => stringOf(at) ?? []),
      files,
    ),
  };
}

/** From Vitest 5 on, an inline project gets the plugins of the config that holds it unless it declines them. */
function inherits(project: ObjectExpression, folder: string, { root }: Snapshot): boolean {
  const setting = propertyOf(project, 'extends')?.value;
  if (setting) return !(setting.type === 'Literal' && setting.value === false);
  try {
    const { version } = createRequire(join(root, folder, 'index.js'))('vitest/package.json');
    return parseInt(version) >= 5;
  } catch {
    // With no Vitest installed the version is open, and a plugin that is there twice does less harm than none.
    return false;
  }
}

function matchingConfigs(folder: string, patterns: readonly string[], files: Snapshot): string[] {
  const matcher = (negated: boolean) =>
    anyGlob(
      patterns
        .filter((pattern) => pattern.startsWith('!') === negated)
        .map((pattern) => posix.join(folder, pattern.replace(/^!|\/$/g, ''))),
    );
  const [included, excluded] = [matcher(false), matcher(true)];
  const matches = (path: string) => included(path) && !excluded(path);
  return [...files.files.keys()].filter((path) => {
    const parent = posix.dirname(path);
    const isConfig = /^vite(st)?\b.*\.[cm]?[jt]s$/.test(posix.basename(path)) && path.includes('.config.');
    return isConfig && (matches(path) || (matches(parent) && firstIn(parent, CONFIGS, files) === path));
  });
}
