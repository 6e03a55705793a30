// The tasks that build an end-to-end test's subject are not recorded. What they take from outside git is in its key.
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Task } from '../../generated/task-graph';
import { attempt } from '../../model/attempt';
import { digestOf, shortened } from '../../model/digest';
import type { TaskConditions } from '../../model/record';
import { keyOfPath, printOfPath } from '../../trace/prints';
import { digestOfSecret } from '../../trace/secrets';
import type { Mark } from '../record';

/** Bundlers write the values of these into an app. */
const PUBLIC_VARIABLE = /^(VITE|NX_PUBLIC|NEXT_PUBLIC|NUXT_PUBLIC|NG_APP|REACT_APP|EXPO_PUBLIC|PUBLIC)_/;
const ENV_FILE = /^\.env|^\..*\.env$/;
const RENDERS_PAGES =
  /\b(next|astro|nuxt|nuxi|gatsby|react-router) (build|generate)\b|@nx\/next:build|:prerender"|"prerender":(true|\{)|"outputMode":/;

/** `folders` are the roots of the projects that the subject is made of. */
export function marksOfBuilds(
  root: string,
  builds: readonly Task[],
  folders: readonly string[],
  { environment }: TaskConditions,
): Mark[] {
  const declared = builds.flatMap(({ target }) => target.inputs?.variables ?? []);
  const names = [...Object.keys(environment).filter((name) => PUBLIC_VARIABLE.test(name)), ...declared];
  // The plugin sets its own anew for each command.
  const values = [...new Set(names)]
    .filter((name) => !name.startsWith('NX_IMPACT'))
    .sort()
    .map((name) => [name, environment[name]]);
  const files = [...new Set(['.', ...folders])].sort().flatMap((folder) => {
    const entries = attempt(() => readdirSync(join(root, folder))) ?? [];
    return entries.filter((name) => ENV_FILE.test(name)).map((name) => posix.join(folder, name));
  });
  const prints = files.sort().map((file) => [file, printOfPath(root, keyOfPath('read', file))]);
  return [
    ['a variable that its app is built with', values.length > 0 ? digestOfSecret(root, 'build', values) : ''],
    ['a .env file of its app', shortened(digestOf(prints))],
  ];
}

/** A build that renders pages runs the app's code where no recorder is. Each is a phrase whose subject is the test. */
export function gapsOfBuilds(builds: readonly Task[]): string[] {
  return builds
    .filter(({ target: { executor, options, configurations, script } }) =>
      RENDERS_PAGES.test(JSON.stringify([executor, options, configurations, script])),
    )
    .map(({ project, name }) => `uses pages that ${project.name}:${name} may render in advance`);
}
