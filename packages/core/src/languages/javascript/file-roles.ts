import { posix } from 'node:path';

/** Files that a transformer finds by walking up from the file that it compiles. */
export const COMPILER_CONFIG =
  /^([tj]sconfig.*\.json|\.swcrc|\.babelrc(\.\w+)?|babel\.config\.\w+|\.browserslistrc|(svelte|postcss)\.config\.\w+)$/;
/** Tools read these, and tests do so only through a path that names them. */
const TOOL_CONFIG =
  /^((package|project|nx|ng-package)\.json|[tj]sconfig.*\.json|\.(eslint|prettier|git|npm|editor)[\w.]*|(eslint|prettier|jest|vite|vitest)(\.[\w-]+)*\.config\.\w+)$/;
const PROSE = /(\.(mdx?|png|jpe?g|gif|svg)|(^|\/)(LICEN[CS]E|CODEOWNERS)[^/]*)$/;

export function isToolConfig(path: string): boolean {
  return TOOL_CONFIG.test(posix.basename(path));
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}
