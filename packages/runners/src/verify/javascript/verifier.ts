import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Child } from '@nx-impact/core/child';
import { bundlePath, type Snapshot, type Workspace } from '@nx-impact/core/model';
import { HOOK, instrumentJavaScript, libraryEffects, surveyJavaScript } from '@nx-impact/core/verify';
import { toNodeOptions } from '../../command/node-flags';
import { variablesOf } from '../bench';
import { startHarness } from '../harness';
import { whenReady } from '../session';
import type { Bench, Harness, Scratch, Verifier } from '../verifier';
import { SETTINGS_VARIABLE, type Job, type Settings } from './job';
import type { TypesAnswer, TypesRequest } from './types/protocol';

const HEAP_MEGABYTES = 2048;
const NO_TIMEOUT = 2 ** 31 - 1;
const ENVIRONMENT_COMMENT = /@(?:jest|vitest)-environment\s+[\w@/.-]+/;

/** The test that a runner is given, so that modules are compiled, resolved and set up as they are for any other. */
const SERVING_TESTS: Record<string, string> = {
  jest: `
    const isCommonJs = typeof require === 'function';
    const load = (file) => (isCommonJs ? require(file) : import(file));
    const reset = async () => (isCommonJs ? jest : (await import('@jest/globals')).jest).resetModules();
    test('verify', () => process.${HOOK}().serve({ global: globalThis, load, reset }), ${NO_TIMEOUT});`,
  vitest: `
    import { test, vi } from 'vitest';
    const load = (file) => import(/* @vite-ignore */ file);
    const reset = () => void vi.resetModules();
    test('verify', () => process.${HOOK}().serve({ global: globalThis, load, reset }), ${NO_TIMEOUT});`,
};

export function javaScriptVerifier(_workspace: Workspace, workingTree: Snapshot): Verifier {
  const now = Date.now();
  let types: Child<TypesRequest, TypesAnswer> | undefined;

  function start(tests: readonly string[], bench: Bench, { root, temp, deadline }: Scratch): Harness {
    const env = variablesOf(bench, root);
    const flags = toNodeOptions([{ name: '--require', value: bundlePath('verify-preload') }]);
    const settings: Settings = { runner: bench.runner, root, temp, now };
    const harness = startHarness({
      program: process.execPath,
      args: [`--max-old-space-size=${HEAP_MEGABYTES}`, bundlePath('verify-host')],
      cwd: resolve(root, bench.request.cwd),
      env: {
        ...env,
        ...{ CI: 'true', TMPDIR: temp, TEMP: temp, TMP: temp },
        NODE_OPTIONS: `${flags} ${env['NODE_OPTIONS'] ?? ''}`,
        [SETTINGS_VARIABLE]: JSON.stringify(settings),
      },
      channel: 'extra',
      deadline,
    });
    harness.send({ ...bench, files: tests.map((test) => join(root, test)) } satisfies Job);
    return harness;
  }

  return {
    restartsToReload: false,
    guardsNativeCode: true,
    survey: async (file, text) => surveyJavaScript(file, text),
    instrument: async (file, text, names) => instrumentJavaScript(file, text, names),
    effectOfLibrary: libraryEffects(workingTree),
    startTests: start,

    async signatures(subjects, _bench, { root, deadline }) {
      types ??= new Child(bundlePath('verify-types'), { cwd: root, env: process.env });
      const functions = subjects.map(({ file, definition }) => ({
        file,
        end: definition.end ?? ([0, 0] as const),
      }));
      const reply = await types.ask({ functions }, { seconds: (deadline - Date.now()) / 1000 });
      return subjects.map((_, index) => (reply.kind === 'answer' && reply.answer[index]) || undefined);
    },

    async startCalls(_file, bench, scratch) {
      if (!bench) return 'no Jest or Vitest target says how to compile it';
      // It takes the place of a real test, whose path is sure to match the runner's patterns.
      const path = join(scratch.root, bench.sampleTest);
      const original = existsSync(path) ? readFileSync(path) : undefined;
      const [environment = ''] = ENVIRONMENT_COMMENT.exec(original?.toString() ?? '') ?? [];
      mkdirSync(dirname(path), { recursive: true });
      // Removed first, so that a link is not written through.
      rmSync(path, { force: true });
      writeFileSync(path, `/** ${environment} */\n// @ts-nocheck${SERVING_TESTS[bench.runner]}\n`);
      try {
        return await whenReady(start([bench.sampleTest], bench, scratch), bench.runner);
      } finally {
        if (original) writeFileSync(path, original);
        else rmSync(path);
      }
    },

    close: async () => types?.stop(),
  };
}
