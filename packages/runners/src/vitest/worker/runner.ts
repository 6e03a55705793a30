// The entry that `runner.mjs` loads in each worker. A runner's hooks enclose all that a file does, its setup files
// included, and the last of them comes after Vitest has taken its own coverage.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quietly } from '../../record';
import { FileRecorder, prepareThread } from './file';
import { SETTINGS_KEY } from './notes';
import type { Module, Realm, TestRunnerClass } from './state';

type Import = (url: string) => Promise<Module>;

/** `importInRealm` is the `import` of the context that the tests run in. */
export async function recordingRunner(realm: Realm, importInRealm: Import): Promise<TestRunnerClass> {
  const isReady = quietly(() => prepareThread(realm)) !== undefined;
  const Base = await baseRunner(realm, importInRealm);
  if (!isReady) return Base;

  return class extends Base {
    #recorder: FileRecorder | undefined;

    override onBeforeCollect(paths: string[]) {
      const [path] = paths;
      if (path && paths.length === 1) this.#recorder = quietly(() => new FileRecorder(realm, path));
      return super.onBeforeCollect?.(paths);
    }

    override importFile(path: string, source: 'collect' | 'setup') {
      this.#recorder &&= quietly(() => this.#recorder?.beforeImport(source));
      return super.importFile(path, source);
    }

    override onAfterRunSuite(suite: unknown) {
      this.#recorder?.afterSuite();
      return super.onAfterRunSuite?.(suite);
    }

    override async onAfterRunFiles(files: unknown[]) {
      await super.onAfterRunFiles?.(files);
      quietly(() => this.#recorder?.finish());
      this.#recorder = undefined;
    }
  };
}

async function baseRunner(realm: Realm, importInRealm: Import): Promise<TestRunnerClass> {
  const { ownRunner, vitestFolder } = realm.__vitest_worker__.providedContext[SETTINGS_KEY];
  const load = (path: string) => importInRealm(pathToFileURL(path).href);
  if (ownRunner) {
    const { executor, moduleRunner } = realm.__vitest_mocker__ ?? {};
    const module = await (executor?.executeId(ownRunner) ??
      moduleRunner?.import(ownRunner) ??
      load(ownRunner));
    return module['default'] as TestRunnerClass;
  }
  // Vitest 4.1 moved the class, and warns of the old entry.
  const moved = (await load(join(vitestFolder, 'index.js')))['TestRunner'];
  return (moved ?? (await load(join(vitestFolder, 'runners.js')))['VitestTestRunner']) as TestRunnerClass;
}
