// The main process's side of a recording.
import { join } from 'node:path';
import { quietly, wrap, type FileEnd, type RecordingTask } from '../../record';
import { compilersOf, type Compilers } from '../coverage/compiler';
import { Packer } from '../coverage/pack';
import { providerOf } from '../coverage/provider';
import type { TakenCoverage } from '../coverage/taken';
import { sharingSetting, whyUnisolated } from '../isolation';
import { readNotes, SETTINGS_KEY, type WorkerSettings } from '../worker/notes';
import { toResult, verdictOf } from './results';
import {
  nameOf,
  pathOf,
  projectOf,
  serverOf,
  type Project,
  type Specification,
  type Vitest,
} from './running';
import { passOverResolver, watchForMissingMaps } from './transforms';
import { toolWatch } from './watch-tools';

const RUNNER = join(__dirname, 'vitest-runner.mjs');
/** Angular's builder bundles the tests and reads their templates before Vitest starts. */
const PREBUILT = 'angular:test-in-memory-provider';
const LAST_EVENTS = ['onFinished', 'onTestRunEnd'];

export class Recording {
  private readonly followed: Vitest[] = [];
  /** By project. */
  private readonly compilers = new Map<string, Compilers>();

  constructor(private readonly task: RecordingTask) {
    toolWatch.start(task.session);
    // Nx's executor keeps Vitest's reporters to itself, so the results are read when the process ends.
    process.once('exit', () => task.finish(quietly(() => this.ends()) ?? []));
  }

  /** Called as soon as Vitest can be reached. */
  follow(vitest: Vitest): void {
    if (vitest.config.watch || vitest.config.mode === 'benchmark') return toolWatch.stop([]);
    this.followed.push(vitest);
    toolWatch.start(this.task.session);
    toolWatch.onPluginsStarted();
    wrap(vitest, 'report', (call, args) => {
      // What reporters do with the results cannot change them.
      if (LAST_EVENTS.includes(args[0])) toolWatch.stop(vitest.projects);
      return call(...args);
    });
  }

  /** Has the workers record. No worker may have started. */
  enter(vitest: Vitest): void {
    if (!this.followed.includes(vitest)) return;
    toolWatch.onTestsFound();
    // From Vitest 2 on, the coverage is put together before the reporters hear of the end.
    wrap(vitest.coverageProvider ?? {}, 'generateCoverage', (call, args) => {
      toolWatch.stop(vitest.projects);
      return call(...args);
    });
    for (const project of vitest.projects) {
      if (project.config.runner === RUNNER || !isRecordable(project, vitest)) continue;
      const settings: WorkerSettings = {
        session: this.task.session,
        project: nameOf(project),
        vitestFolder: vitest.distPath,
        ownRunner: project.config.runner,
        sharesScope: sharingSetting(project.config, vitest.config) !== undefined,
        coverage: providerOf(vitest)?.kind,
      };
      this.compilers.set(nameOf(project), compilersOf(project));
      project.provide(SETTINGS_KEY, settings);
      project.config.runner = RUNNER;
      const plugins = serverOf(project)?.config.plugins ?? [];
      watchForMissingMaps(plugins, this.task.session);
      passOverResolver(plugins);
    }
  }

  /** Undefined if the file was not watched to its end. */
  residueOf(file: Specification): readonly string[] | undefined {
    return readNotes(this.task.session, nameOf(projectOf(file)), pathOf(file))?.residue;
  }

  private ends(): FileEnd[] {
    for (const vitest of this.followed) toolWatch.stop(vitest.projects);
    return this.followed.flatMap((vitest) => {
      const provider = providerOf(vitest);
      const packer = provider && new Packer(provider, this.task.session);
      const files = vitest.state.getFiles().filter(({ meta }) => !meta?.typecheck);
      return files.map((file): FileEnd => {
        const { path, milliseconds } = toResult(file);
        const notes = readNotes(this.task.session, file.projectName ?? '', path);
        const result = notes ? verdictOf(file, notes, vitest) : 'partial';
        const coverage =
          result === 'passed'
            ? quietly(() => this.pack(file.projectName ?? '', notes?.coverage, packer))
            : undefined;
        return { path, milliseconds, result, residue: notes?.residue, coverage };
      });
    });
  }

  private pack(name: string, taken: TakenCoverage | undefined, packer: Packer | undefined): unknown {
    const compilerFor = this.compilers.get(name);
    return compilerFor && taken && packer?.pack(name, taken, compilerFor(taken.environment));
  }
}

function isRecordable(project: Project, vitest: Vitest): boolean {
  const isPrebuilt = serverOf(project)?.config.plugins.some(({ name }) => name === PREBUILT);
  return !isPrebuilt && !whyUnisolated(project.config, vitest.config);
}
