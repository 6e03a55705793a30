import { posix } from 'node:path';
import type { Project, Snapshot, Suite, TestTarget, Workspace } from '@nx-impact/core/model';
import { effectiveOptions } from '../command/options';
import { probedRunner } from '../probe/describe';
import type { Runner, RunnerTarget } from '../runner';
import { vitestEnvironments } from '../vitest/environments';
import { buildOf, inputsOf } from './build-inputs';
import { browserReason, type BuilderOptions, configCandidates, configOf, EXECUTORS } from './builder';
import { testFilesOf } from './test-files';

/** What the probe needs to know of a target. */
export interface ProbeOptions extends Pick<
  BuilderOptions,
  'isolate' | 'coverage' | 'coverageThresholds' | 'reporters'
> {
  readonly config: string | undefined;
  readonly tsConfig: string;
  /** Globs that match at least the target's tests, and that a new test does not change. */
  readonly tests: readonly string[];
}

const KNOWN_OPTION = new RegExp(
  '^(buildTarget|tsConfig|runner(Config)?|browsers|browserViewport|headless|include|exclude|filter|watch|debug|ui|' +
    'isolate|splitting|quiet|progress|reporters|outputFile|providersFile|setupFiles|dumpVirtualFiles|listTests|' +
    'coverage(Include|Exclude|Reporters|Thresholds|Watermarks)?|plugins|indexHtmlTransformer)$',
);

const probed = probedRunner({
  name: 'angular',
  executors: EXECUTORS,
  withoutCoverage: ['--coverage=false'],
  watch: { flags: ['--watch', '--ui', '--debug'] },
  environments: vitestEnvironments,
  // The workspace's modules are bundled before Vitest could replace one.
  moduleCalls: {},
});

export const angularRunner: Runner = {
  ...probed,
  recognises: ({ executor = '' }) => EXECUTORS.includes(executor),
  async describe(targets, workspace, head) {
    const prepared = targets.map((target) => prepare(target, workspace, head));
    const asked = prepared.flatMap((each) => ('question' in each ? each.question : []));
    const answers = await probed.describe(asked, workspace, head);
    return prepared.flatMap((each) => {
      if (!('question' in each)) return each;
      const answer = answers[asked.indexOf(each.question)];
      return answer?.kind === 'narrowable'
        ? { ...answer, suites: answer.suites.map(each.complete) }
        : (answer ?? []);
    });
  },
};

interface Prepared {
  /** The target, with the probe's options in place of its own. */
  readonly question: RunnerTarget;
  /** Adds to a suite what the target's options and today's files say. */
  readonly complete: (suite: Suite) => Suite;
}

function prepare(
  { id, project, target }: RunnerTarget,
  workspace: Workspace,
  head: Snapshot,
): Prepared | TestTarget {
  const options: BuilderOptions = effectiveOptions(target);
  const opaque = (reason: string, fixable = true): TestTarget => ({
    ...id,
    kind: 'opaque',
    reason,
    fixable,
    configFiles: [],
  });
  const inBrowser = browserReason(options);
  if (inBrowser) return opaque(inBrowser, false);
  const unknown = Object.keys(options).find((name) => !KNOWN_OPTION.test(name));
  if (unknown) return opaque(`Its option ${unknown} is not known: remove it, or upgrade nx-impact.`);
  if (options.plugins?.length)
    return opaque('Its esbuild plugins may resolve and load anything: remove them.');
  const build = buildOf(options, project, workspace);
  if (!build) return opaque('Its build target does not exist: name one in the option buildTarget.');

  const besideProject = posix.join(project.root, 'tsconfig.spec.json');
  const tsConfig =
    options.tsConfig ?? (head.files.has(besideProject) ? besideProject : build.options.tsConfig);
  if (!tsConfig) return opaque('It has no tsconfig: name one in the option tsConfig.');
  const tests = new Set(testFilesOf(options, project, head));
  const { isolate, coverage, coverageThresholds, reporters } = options;
  const probeOptions: ProbeOptions = {
    ...{ isolate, coverage, coverageThresholds, reporters },
    config: configOf(options, project, head),
    tsConfig: posix.normalize(tsConfig),
    tests: broadGlobs([...tests], project),
  };
  const inputs = inputsOf(options, build, rootsReachedFrom(project, workspace), head);
  const joined = (...lists: (readonly string[])[]) => [...new Set(lists.flat())].sort();
  return {
    question: { id, project, target: { ...target, options: { ...probeOptions }, configurations: {} } },
    complete: (suite) => ({
      ...suite,
      tests: suite.tests.filter((test) => tests.has(test)),
      configFiles: joined(suite.configFiles, inputs.configFiles, configCandidates(options, project), [
        besideProject,
      ]),
      configFields: { ...suite.configFields, ...inputs.configFields },
      setupFiles: [...inputs.setupFiles, ...suite.setupFiles],
      toolModules: joined(suite.toolModules, inputs.toolModules),
      packages: joined(suite.packages, inputs.packages),
    }),
  };
}

/** One glob for each ending, such as `.spec.ts`. */
function broadGlobs(tests: readonly string[], { root }: Project): string[] {
  const isPlain = /^[\w./-]+$/.test(root) && tests.every((test) => test.startsWith(`${root}/`));
  const endings = new Set(tests.map((test) => /(\.\w+){0,2}$/.exec(test)?.[0] ?? ''));
  return Array.from(endings, (ending) => `${isPlain ? `${root}/` : ''}**/*${ending}`).sort();
}

/** The project's own root comes first. */
function rootsReachedFrom(project: Project, { projects }: Workspace): string[] {
  const reached = new Set([project]);
  for (const { dependencies } of reached)
    for (const other of projects.filter(({ name }) => dependencies.includes(name))) reached.add(other);
  return Array.from(reached, ({ root }) => root);
}
