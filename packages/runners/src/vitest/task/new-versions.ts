// From 3.1 on, Vitest hands itself and each project to the plugins, before it looks for test files.
import { relative, resolve, sep } from 'node:path';
import { runOf } from './run';
import type { Project, Sequencer, Vitest } from './running';
import type { Task } from './task';
import { mustBeSeenCompiling } from './transforms';

/** The latest Vitest that uses each class of sequencers. */
const owners = new WeakMap<Sequencer, Vitest>();

/** An answer of false keeps a module out of Vitest's cache on disk. */
type DefineCacheKey = (generator: (module: { readonly id: string }) => false | undefined) => void;

export interface ProjectContext {
  readonly vitest: Vitest;
  readonly project: Project;
  /** Vitest 5 renamed the second to the first. */
  readonly defineCacheKeyGenerator?: DefineCacheKey;
  readonly experimental_defineCacheKeyGenerator?: DefineCacheKey;
}

export function enterProject(context: ProjectContext, task: Task): void {
  const { vitest, project } = context;
  const defineCacheKey = context.defineCacheKeyGenerator ?? context.experimental_defineCacheKeyGenerator;
  if (task.recording && !vitest.config.watch)
    defineCacheKey?.(({ id }) => (mustBeSeenCompiling(id, project, vitest) ? false : undefined));
  exclude(project, runOf(vitest, task).leaveOutEarly());
  const { sequencer } = vitest.config.sequence;
  if (!owners.has(sequencer.prototype)) enterSequencer(sequencer, task);
  owners.set(sequencer.prototype, vitest);
}

/** The class is changed and not replaced, since Vitest tells by it whether files are shuffled. */
function enterSequencer({ name, prototype }: Vitest['config']['sequence']['sequencer'], task: Task): void {
  const original = prototype.sort;
  prototype.sort = function (files) {
    const vitest = owners.get(prototype);
    const sort = original.bind(this);
    if (!vitest || Object.getPrototypeOf(this) !== prototype) return sort(files);
    return runOf(vitest, task).schedule(files, { sort, isDefault: name === 'BaseSequencer' });
  };
}

function exclude({ config }: Project, paths: readonly string[]): void {
  // Vitest takes a relative `dir` from the current folder, not from the root.
  const folder = resolve(config.dir || config.root);
  const patterns = paths.map((path) => literalGlob(relative(folder, path)));
  // The arrays may be shared with other projects, so they are replaced.
  config.exclude = [...config.exclude, ...patterns];
  config.typecheck = { ...config.typecheck, exclude: [...config.typecheck.exclude, ...patterns] };
}

function literalGlob(path: string): string {
  return path.replaceAll(sep, '/').replace(/[\\*?[\]{}()!+@|"]/g, '\\$&');
}
