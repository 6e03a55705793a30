// The key of a record: all that selects its whole target statically, each as a phrase that names it and a print.
import { posix } from 'node:path';
import { type Task, TaskGraph } from '../generated/task-graph';
import { fixedStartOf, matcher } from '../globs/globs';
import { isSnapshotOf } from '../languages/javascript/dependencies/snapshots';
import { isSnapshot } from '../languages/javascript/extensions';
import { digestOf, shortened } from '../model/digest';
import { memoise, memoiseByValue, once } from '../model/memoise';
import type { ConditionsOf } from '../model/record';
import type { NarrowableTarget, Suite } from '../model/test-target';
import type { Project, Target } from '../model/workspace';
import { aliasedInputs } from '../select/declared';
import { valueAt } from '../select/json-changes';
import { ChangedInputs } from '../select/task-inputs';
import { keyOfPath } from '../trace/prints';
import { type Answers, question } from './questions';
import type { Mark } from './record';

const print = (value: unknown): string => shortened(digestOf(value));

export class Keys {
  readonly tasks: TaskGraph;

  constructor(
    private readonly answers: Answers,
    private readonly conditionsOf: ConditionsOf,
  ) {
    this.tasks = new TaskGraph(answers.projects);
  }

  of(target: NarrowableTarget, test: string): Mark[] {
    const { index, workspace } = this.answers;
    const suites = target.suites.filter((suite) => this.testsOf(suite).paths.has(test));
    const declared = workspace.options.dependencies.filter(({ tests }) => this.matcherOf(tests)(test));
    return [
      ...this.ofTarget(target),
      ...suites.flatMap(this.ofSuite),
      ['a declared dependency', print(declared.map(({ paths }) => this.printOfGlobs(paths)))],
      ['a snapshot', index.printOfAll(suites.flatMap((suite) => this.snapshotsOf(test, suite)))],
    ];
  }

  private readonly ofTarget = memoise((described: NarrowableTarget): Mark[] => {
    const { projects, workspace } = this.answers;
    const [project] = projects.named([described.project]);
    const task = project && this.tasks.find(project, described.target);
    if (!project || !task)
      throw new Error(`The workspace has no target ${described.project}:${described.target}.`);
    const aliased = aliasedInputs(described.suites);
    const shared = task.target.workspaceInputs.filter((glob) => !aliased.has(glob));
    return [
      ['the definition of its target', print([task, ...this.tasks.before(task)].map(this.definitionOf))],
      ['an argument, a .env file or a runtime input of its task', print(this.conditionsOf(described).key)],
      [
        "a file among its target's inputs",
        print([this.printOfGlobs(shared), this.beyondImports(project, task.target)]),
      ],
      ['a file in runAllOn', this.printOfGlobs(workspace.options.runAllOn)],
      ['a link or a submodule', this.printOfLinks()],
    ];
  });

  private readonly printOfLinks = once((): string => {
    const { index, snapshot } = this.answers;
    const links: string[] = [];
    snapshot.files.forEach(
      ({ mode }, path) => (mode === 'symlink' || mode === 'submodule') && links.push(path),
    );
    return index.printOfAll(links.filter((path) => !index.ignores(path)).sort());
  });

  private readonly ofSuite = memoise(
    ({ configFiles, configFields, configPatterns = [], cwd }: Suite): Mark[] => {
      const { index, settings, snapshot } = this.answers;
      const patterns = configPatterns.map((source) => new RegExp(source));
      const matched =
        patterns.length > 0
          ? index.paths().filter((path) => patterns.some((each) => each.test(`<root>/${path}`)))
          : [];
      const printOf = (path: string): string =>
        snapshot.files.has(path) || index.kindOf(path) === 'folder'
          ? settings.of(path, configFields?.[path])
          : this.answers.to(question('disk', keyOfPath('read', path)));
      // A config that was looked for in vain joins the key once it exists.
      const configs = [...new Set([...configFiles, ...matched])].map((path): Mark => [path, printOf(path)]);
      return [
        ...configs.filter(([, printed]) => printed !== 'absent'),
        [`a setting above ${posix.join(cwd, '/')}`, settings.above(cwd)],
      ];
    },
  );

  /** The options are those of the configuration that runs, which the task's conditions name. */
  private readonly definitionOf = memoise(({ project, name, target }: Task): unknown => {
    const { executor, options, configurations, script } = target;
    if (script === undefined) return [executor, options, configurations];
    const scripts = valueAt(this.answers.snapshot, posix.join(project.root, 'package.json'), ['scripts']);
    const behind = scriptsBehind(String(options['script'] ?? name), scripts ?? {});
    return [executor, options, configurations, script, behind];
  });

  private beyondImports(project: Project, target: Target): string {
    return this.answers.index.printOfAll(this.everyInput().beyondImports(project, target));
  }

  /** With every file declared as changed, the rules for changed inputs list them all. */
  private readonly everyInput = once(() => {
    const { snapshot, index, projects } = this.answers;
    const changes = index.paths().map((path) => ({ path, kind: 'declared' as const }));
    return new ChangedInputs({ base: snapshot, head: snapshot, changes }, projects, undefined);
  });

  private snapshotsOf(test: string, suite: Suite): readonly string[] {
    if (suite.movesSnapshots) return this.snapshots();
    const { names } = this.testsOf(suite);
    const name = posix.basename(test);
    const isNear = (path: string): boolean =>
      path.includes(name) || path.startsWith(posix.dirname(test)) || !test.includes('/');
    return this.snapshots().filter(
      (path) => isNear(path) && isSnapshotOf(path, test, names, this.answers.snapshot),
    );
  }

  private readonly snapshots = once(() => this.answers.index.paths().filter(isSnapshot));

  private readonly testsOf = memoise(({ tests }: Suite) => ({
    paths: new Set(tests),
    names: new Set(tests.map((test) => posix.basename(test))),
  }));

  private readonly matcherOf = memoiseByValue<readonly string[], (path: string) => boolean>(matcher);

  private readonly printOfGlobs = memoiseByValue((globs: readonly string[]): string => {
    const { index, snapshot } = this.answers;
    const starts = new Set(globs.filter((glob) => !glob.startsWith('!')).map(fixedStartOf));
    const near = [...starts].flatMap((start) =>
      snapshot.files.has(start) && !index.ignores(start) ? start : index.below(start),
    );
    return index.printOfAll([...new Set(near)].filter(this.matcherOf(globs)).sort());
  });
}

/** The scripts of a manifest that the package manager runs around one, and those that any of these names. */
function scriptsBehind(name: string, scripts: Readonly<Record<string, unknown>>): unknown[] {
  const reached = new Set([name]);
  for (const each of reached) {
    const words = String(scripts[each] ?? '').split(/[\s'";&|]+/);
    for (const next of [`pre${each}`, `post${each}`, ...words])
      if (Object.hasOwn(scripts, next)) reached.add(next);
  }
  return Array.from(reached, (each) => scripts[each]);
}

/** The first part of a key that is not as it was, as a phrase. */
export function differenceOfKeys(recorded: readonly Mark[], current: readonly Mark[]): string | undefined {
  const isSame =
    recorded.length === current.length &&
    recorded.every(([name, was], at) => current[at]?.[0] === name && current[at][1] === was);
  if (isSame) return undefined;
  const [before, now] = [new Map(recorded), new Map(current)];
  const name = [...before.keys(), ...now.keys()].find((each) => before.get(each) !== now.get(each));
  return `${name ?? 'a config of its runner'} has changed`;
}
