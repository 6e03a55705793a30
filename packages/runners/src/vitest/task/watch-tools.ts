// What the main process does for all test files alike: global setup, and the work of Vite's plugins.
import { basename, resolve, sep } from 'node:path';
import { ANY_NAME } from '@nx-impact/core/model';
import { COMMON, leavePart, observe, packageOf, type Event, type Observer, type Session } from '../../record';
import { watchEvaluations } from '../worker/evaluations';
import { hasComputedImport } from '../worker/imports';
import { serverOf, type Project } from './running';

/** The static graph knows how these find, resolve and compile modules. Any other plugin may read anything. */
const TOOLCHAIN =
  /^((rolldown-)?vite(-node|st)?|@vitest\/.*|tinypool|rollup|rolldown|esbuild|nx|@nx\/.*|tsconfig-paths|vite-tsconfig-paths|tsconfck|get-tsconfig|typescript|@babel\/.*|browserslist|@swc\/.*|unplugin-swc|@vitejs\/.*|@sveltejs\/vite-plugin-svelte|vite-plugin-solid|vitefu|@analogjs\/.*|@angular\/.*|test-exclude|istanbul-.*|v8-to-istanbul|local-pkg|mlly|std-env|debug|obug)$/;
/** The toolchain works through these, and so may anything else. */
const HELPERS =
  /^(tinyglobby|fdir|fast-glob|@nodelib\/.*|glob|path-scurry|globby|execa|tinyexec|cross-spawn|which|isexe|path-key|npm-run-path)$/;
/** The key of a record covers these, as far as they bear on a test. */
const SETTINGS =
  /^([tj]sconfig.*\.json|(package-lock|nx|project)\.json|(yarn|bun)\.lockb?|pnpm-(lock|workspace)\.yaml|\.env(\..*)?|.*\.map)$/;
/** The package managers' own lists of what is installed. Vite and Vitest date their caches by these. */
const INSTALLED = /node_modules[\\/]\.(modules\.yaml|package-lock\.json|yarn-[\w.]+|pnpm[\\/]lock\.yaml)$/;

class ToolWatch {
  private watch: { readonly session: Session; readonly observer: Observer; end(): void } | undefined;
  /** The files that Vite is about to read as modules. The workers that evaluate one note it. */
  private readonly loading = new Set<string>();
  /** Vitest searches for test files after the plugins have started, and before it loads any module. */
  private stage: 'starting' | 'searching' | 'running' = 'starting';
  /** The package that made the call which is being judged. */
  private latestCaller = '';

  start(session: Session): void {
    if (this.watch) return;
    const observer: Observer = observe(session, {
      isRunner: (caller, callers) => this.isRunner(caller, callers),
      isModelled: (path) => this.isModelled(path),
      // No import of a test leads here, so whoever loaded a module may have taken any of its exports.
      onEvent: ({ kind, value }) => kind === 'load' && !packageOf(value) && observer.note('expose', value),
    });
    // Nothing counts calls in this process, so all of a module that it evaluates counts as having run.
    const end = watchEvaluations(({ path, code }) => {
      if (path) observer.note('load', path);
      if (hasComputedImport(code)) observer.note('seek', ANY_NAME);
    });
    this.watch = { session, observer, end };
    this.stage = 'starting';
  }

  stop(projects: readonly Project[]): void {
    if (!this.watch) return;
    const { session, observer, end } = this.watch;
    this.watch = undefined;
    end();
    const events = observer
      .stop()
      .filter((event) => !INSTALLED.test(event.value) && !resolvesPackage(event, projects));
    leavePart(session, COMMON, { events, runs: [] });
  }

  readonly onPluginsStarted = (): void => {
    if (this.stage === 'starting') this.stage = 'searching';
  };

  readonly onTestsFound = (): void => {
    this.stage = 'running';
  };

  readonly onLoad = (id: string): void => {
    if (!this.watch) return;
    if (this.stage === 'searching') this.onTestsFound();
    this.loading.add(resolve(id.replace(/\?.*/, '')));
  };

  /** Vitest itself reads a module only to find it in its cache, before any plugin is asked to load it. */
  private isModelled(path: string): boolean {
    return this.latestCaller === 'vitest' || this.loading.delete(path) || SETTINGS.test(basename(path));
  }

  private isRunner(caller: string, callers: readonly string[]): boolean {
    const name = (this.latestCaller = packageOf(caller));
    if (!HELPERS.test(name)) return TOOLCHAIN.test(name);
    const employer = callers.map(packageOf).find((other) => !HELPERS.test(other));
    return this.stage === 'searching' || (employer !== undefined && /^vitest$/.test(employer));
  }
}

/** Vite looks into each package that any test imports. That is no reason for the other tests to depend on it. */
function resolvesPackage({ kind, value }: Event, projects: readonly Project[]): boolean {
  if (!packageOf(value) || (kind !== 'read' && kind !== 'probe')) return false;
  if (kind === 'probe' || basename(value) === 'package.json') return true;
  const file = value.replaceAll(sep, '/');
  return projects.some(
    (project) =>
      project.vitenode?.externalizeCache?.has(file) || serverOf(project)?.moduleGraph.getModulesByFile(file),
  );
}

export const toolWatch = new ToolWatch();
