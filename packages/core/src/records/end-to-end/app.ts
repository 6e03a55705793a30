// An end-to-end test imports nothing of its subject, so the graph starts from what browsers and servers were seen to
// load. A change to a module that those lead to is judged by function. No one can say who observes any other.
import { posix } from 'node:path';
import type { Task } from '../../generated/task-graph';
import { isSource, isTest } from '../../languages/javascript/extensions';
import { digestOf, shortened } from '../../model/digest';
import { memoise, memoiseByValue } from '../../model/memoise';
import type { TaskConditions } from '../../model/record';
import type { CodeReader, Imports } from '../../model/recorded-code';
import { type NarrowableTarget, servingTests } from '../../model/test-target';
import type { TaskTrace } from '../../model/trace';
import type { Project } from '../../model/workspace';
import type { Keys } from '../key';
import { type Answers, describeDifference, question } from '../questions';
import type { Mark, RecordedApp, TestRecord } from '../record';
import type { RecordStore } from '../store';
import { gapsOfBuilds, marksOfBuilds } from './builds';
import { inputsOf } from './inputs';
import { lendersTo } from './lenders';
import { rootsOf } from './roots';

/** What is known of a target's subject in the working tree. */
export interface App extends RecordedApp {
  /** The inputs that the graph does not place. */
  readonly unplaced: readonly string[];
}

interface Surroundings {
  readonly answers: Answers;
  readonly keys: Keys;
  storeOf(target: NarrowableTarget): RecordStore;
}

const BUILD_SETTING = /\.config\.[^/]+$|(^|\/)(webpack|rspack|rollup|vite|esbuild)\.[^/]+$/;
/** These settings name many projects, and put nothing into an app. */
const OF_A_CHECKER = /(^|\/)(\w*lint|jest|vitest|playwright|cypress|prettier)[.-][^/]+$/;
const END_TO_END = /(^|[\W_])e2e($|[\W_])/i;
const COMPILED_TO_CSS = /\.css\.[jt]s$/;
const TEST_FOLDER = /(^|\/)tests?\//;

export function isEndToEnd({ suites }: NarrowableTarget): boolean {
  return suites.some(({ endToEnd }) => endToEnd);
}

/** The subject of one end-to-end target. */
export class Apps {
  constructor(
    private readonly target: NarrowableTarget,
    private readonly reader: CodeReader,
    private readonly context: Surroundings,
  ) {}

  /** A narrowed run loads only a part of the app, so the roots that earlier runs found are kept. */
  readonly seenIn = memoise(async ({ scripts }: TaskTrace): Promise<App> => {
    const store = this.context.storeOf(this.target);
    const earlier = this.specs().flatMap((spec) => store.of(spec)[0]?.app?.roots ?? []);
    const loaded = Object.values(scripts).flatMap(({ sources }) => sources.flatMap((source) => source ?? []));
    const ofSpecs = await this.importsOfSpecs();
    const { files } = this.context.answers.snapshot;
    const found = [...new Set([...earlier, ...loaded])].filter((path) => isSource(path) && files.has(path));
    const imports = await this.importsFrom(found.filter((path) => !ofSpecs.has(path)).sort());
    return this.from(rootsOf(imports));
  });

  /** Marks cover the files that were inputs. This finds one that has become one since, and that nothing imports. */
  async differenceFrom({ app, marks }: TestRecord): Promise<string | undefined> {
    if (!app) return 'it was not recorded as an end-to-end test';
    const now = await this.from(app.roots);
    if (app.layout === now.layout) return undefined;
    const known = new Set(marks.map(([asked]) => asked));
    const asked = now.unplaced.map((path) => question('unplaced', path));
    const added = asked.find((each) => !known.has(each));
    return added && describeDifference(added);
  }

  readonly keyUnder = memoise((conditions: TaskConditions): Mark[] => {
    const folders = [...this.subjectsFor([])].map(({ root }) => root);
    // A record has what the setup ran, which says nothing of a file that has joined it since.
    const setup = servingTests(this.target.suites);
    return [
      ...marksOfBuilds(this.context.answers.snapshot.root, this.builds(), folders, conditions),
      ['the list of setup and teardown files', shortened(digestOf(setup))],
    ];
  });

  gaps(): string[] {
    return gapsOfBuilds(this.builds());
  }

  private builds(): Task[] {
    return this.context.keys.tasks.before(this.task());
  }

  /** Whether the app has been compiled from the very sources that it has now, types and comments included. */
  wasBuilt({ app }: TestRecord): boolean {
    return app !== undefined && app.sources === this.sourcesOf(app.projects);
  }

  private readonly from = memoiseByValue(async (roots: readonly string[]): Promise<App> => {
    const { answers } = this.context;
    const { projects } = answers;
    const ofApp = await this.importsFrom(roots);
    const ofSpecs = await this.importsOfSpecs();
    // Nx has no edge for an import through a bundler's alias, or for any import if it is told not to read sources.
    const subjects = this.subjectsFor([...ofApp.keys()]);
    const settings = this.settingsOf(subjects);
    const ofBuild = await this.importsFrom(settings);
    const ofBundlers = await this.importsFrom(settings.filter((path) => !OF_A_CHECKER.test(path)));
    const code = [...ofApp.keys(), ...ofBundlers.keys()];
    const makers = [...this.subjectsFor(code)].map(({ name }) => name).sort();
    const lent = inputsOf(this.task(), lendersTo(subjects, code, answers), answers).filter(
      (path) => !isSource(path),
    );
    const inputs = [...new Set([...this.inputsFor(makers), ...lent])].sort();

    // A spec may import a module of its subject, of which the subject runs a copy that no source map leads back from.
    const isHelper = (path: string): boolean => {
      const owner = projects.projectOf(path);
      const isOfSuite = owner?.name === this.target.project && END_TO_END.test(`${owner.name} ${owner.root}`);
      return (
        isOfSuite ||
        isTest(path) ||
        TEST_FOLDER.test(path) ||
        (subjects.size > 0 && !!owner && !subjects.has(owner))
      );
    };
    const isPlaced = (path: string): boolean =>
      isSource(path) && !ofBuild.has(path) && (ofApp.has(path) || (ofSpecs.has(path) && isHelper(path)));
    const unplaced = inputs.filter((path) => !isPlaced(path));
    return {
      roots,
      projects: makers,
      layout: shortened(digestOf(inputs)),
      sources: this.sourcesOf(makers),
      unplaced,
    };
  });

  /** A build runs these where no recorder is, whatever a server that loads them too was seen to do. */
  private settingsOf(subjects: ReadonlySet<Project>): string[] {
    const { projects } = this.context.answers;
    const isBesideProject = (path: string): boolean =>
      [projects.projectOf(path)?.root, '.'].includes(posix.dirname(path));
    const isSetting = (path: string): boolean =>
      COMPILED_TO_CSS.test(path) || (BUILD_SETTING.test(path) && isBesideProject(path));
    const inputs = this.inputsFor([...subjects].map(({ name }) => name).sort());
    return inputs.filter((path) => isSource(path) && isSetting(path));
  }

  private readonly sourcesOf = memoiseByValue((names: readonly string[]) =>
    this.context.answers.index.printOfAll(this.inputsFor(names).filter(isSource)),
  );

  private readonly inputsFor = memoiseByValue((names: readonly string[]): string[] => {
    const { answers } = this.context;
    const task = this.task();
    const all = new Set([...answers.projects.closureOf(task.project), ...answers.projects.named(names)]);
    const specs = new Set(this.specs());
    return inputsOf(task, all, answers).filter((path) => !specs.has(path));
  });

  /** The projects that the tests start or are served by, those of these files, and all that they depend on. */
  private subjectsFor(files: readonly string[]): Set<Project> {
    const { answers, keys } = this.context;
    const task = this.task();
    const direct = [
      ...answers.projects.named(task.project.implicitDependencies),
      ...keys.tasks.before(task).map(({ project }) => project),
      ...new Set(files.flatMap((file) => answers.projects.projectOf(file) ?? [])),
    ];
    return new Set(direct.flatMap((project) => [...answers.projects.closureOf(project)]));
  }

  private task() {
    const { answers, keys } = this.context;
    const [project] = answers.projects.named([this.target.project]);
    const task = project && keys.tasks.find(project, this.target.target);
    if (!task) throw new Error(`The workspace has no target ${this.target.project}:${this.target.target}.`);
    return task;
  }

  private specs(): string[] {
    return [...new Set(this.target.suites.flatMap(({ tests }) => tests))];
  }

  private importsOfSpecs(): Promise<Imports> {
    const loadedByRunner = this.target.suites.flatMap(({ setupFiles, toolModules }) => [
      ...setupFiles,
      ...toolModules,
    ]);
    return this.importsFrom([...new Set([...this.specs(), ...loadedByRunner])]);
  }

  private readonly importsFrom = memoiseByValue(
    async (roots: readonly string[]): Promise<Imports> =>
      this.reader.importsFrom?.(this.target.suites, roots) ?? new Map(),
  );
}
