import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Snapshot } from '@nx-impact/core/model';
import { someOf } from '../tasks/advice';

const PIPELINE =
  /^\.(github|gitea|forgejo|circleci|buildkite|gitlab|woodpecker|azure-pipelines)\/.*\.ya?ml$|^\.husky\/|(^|\/)(\.gitlab-ci|azure-pipelines|bitbucket-pipelines|\.travis|\.drone|lefthook)[^/]*\.ya?ml$|(^|\/)(Jenkinsfile|Makefile|[^/]+\.sh)$/;

/** A note if scripts or pipelines start one of these targets with `run-many`, where nothing is ever skipped. */
export function runManyNotes(workingTree: Snapshot, targets: ReadonlySet<string>): string[] {
  const isManifest = (path: string) => posix.basename(path) === 'package.json';
  const paths = [...workingTree.files.keys()]
    .filter((path) => isManifest(path) || PIPELINE.test(path))
    .sort();
  const places = [...workingTree.readAll(paths)].flatMap(([path, text]) => {
    if (!text.includes('run-many')) return [];
    if (!isManifest(path)) return startsWithRunMany(text, targets) ? path : [];
    const scripts = Object.entries(parse(text)?.scripts ?? {});
    return scripts
      .filter(([, script]) => startsWithRunMany(String(script), targets))
      .map(([name]) => `the script "${name}" of ${path}`);
  });
  if (places.length === 0) return [];
  return [
    `"nx run-many" is never narrowed, and starts tests in ${someOf(places)}. To skip tests there, use "nx affected" or "nx-impact run".`,
  ];
}

function startsWithRunMany(text: string, targets: ReadonlySet<string>): boolean {
  const lines = text.replace(/\\\r?\n/g, ' ').split('\n');
  // A line that sets the mode is a full run on purpose.
  const commands = lines
    .filter((line) => !/^\s*#|NX_IMPACT=/.test(line))
    .flatMap((line) => line.split(/&&|;|\|/));
  return commands.some((command) => {
    const [, args = ''] = command.split('run-many');
    return args.split(/[\s,="']+/).some((word) => targets.has(word));
  });
}
