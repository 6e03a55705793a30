// Records one test file, from before its setup files until its environment is gone.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  COMMON,
  isOwnPath,
  leavePart,
  markFileBoundary,
  observe,
  quietly,
  unobserved,
  watchSandbox,
  writePart,
  type Event,
  type Observer,
  type Session,
} from '../../record';
import { leaveLoaded } from '../coverage/loaded';
import { afterTransform, countFile } from './counting';
import { stopWatchingOutside, watchOutside } from './outside';
import { watchResolver } from './resolver';
import { runsOf } from './runs';
import { isJestsInTest } from './toolchain';
import { watchTransformer } from './transformer';
import type { RecordedConfig } from './workers';

interface Environment {
  readonly global: typeof globalThis;
  teardown(): Promise<void>;
}

export type RuntimeArguments = [
  config: RecordedConfig,
  environment: Environment,
  resolver: object,
  transformer: object,
  cacheFS: unknown,
  coverageOptions: { readonly collectCoverage: boolean; readonly coverageProvider: string },
  testPath: string,
];

/** Jest does not tear down the environment of a file whose setup file throws. */
let abandon: (() => void) | undefined;

export function recordFile(session: Session, args: RuntimeArguments): void {
  const [config, environment, resolver, transformer, , { collectCoverage, coverageProvider }, testPath] =
    args;
  abandon?.();
  const counting = countFile({
    sharesCounts: collectCoverage && coverageProvider === 'v8',
    runsCodeAround: config.setupFiles.length > 0 || isOwnPath(session.root, config.testEnvironment),
    findsLeaks: config.detectLeaks,
  });
  markFileBoundary(session);
  const observer = observe(session, { isRunner: (...callers) => isJestsInTest(session.root, ...callers) });
  abandon = () => {
    abandon = undefined;
    observer.stop();
    counting.end();
  };
  const stringifiedAmong = watchSandbox(environment.global);
  const modules = watchTransformer(transformer, config, session, {
    observer,
    suffix: counting.suffix,
    afterTransform,
  });
  watchResolver(resolver, config, modules.codes);

  const leave = (isPartial: boolean) => {
    const counts = counting.take();
    for (const path of stringifiedAmong(modules.compiled)) observer.note('read', path);
    const seen = [...observer.stop(), ...modules.events.filter((event) => !readsTsconfig(event))];
    const settings = modules.events.filter(readsTsconfig);
    if (settings.length > 0) writePart(session, COMMON, { events: settings, runs: [] });
    const events = seen.filter(({ value }) => !value.startsWith(config.cacheDirectory));
    const runs = runsOf(session, counts, modules.compiled, counting.suffix);
    if (collectCoverage) leaveLoaded(session, testPath, modules.compiled);
    const isCommonLeft = stopWatchingOutside();
    watchOutside(session);
    if (isCommonLeft) leavePart(session, testPath, { events, runs, isPartial });
  };

  const { teardown } = environment;
  environment.teardown = async function (this: Environment) {
    const isPartial = quietly(() => hasFocusLeftOut(this.global)) ?? true;
    quietly(() => noteSnapshots(this.global, testPath, observer));
    await teardown.call(this);
    quietly(() => leave(isPartial));
    quietly(() => abandon?.());
  };
}

/**
 * Some compilers read their settings only with the first module. Among what is common to all files, those are compared
 * by the fields that matter, so that a new library's alias voids no record.
 */
function readsTsconfig({ kind, value }: Event): boolean {
  return kind === 'read' && /^[tj]sconfig.*\.json$/.test(basename(value));
}

/** In a result, the cases that `.only` left out look like any skipped ones. Circus keeps its state in the sandbox. */
function hasFocusLeftOut(global: typeof globalThis): boolean {
  const key = Object.getOwnPropertySymbols(global).find(
    ({ description }) => description === 'JEST_STATE_SYMBOL',
  );
  const state = key && Reflect.get(global, key);
  return Boolean(state?.hasFocusedTests) && hasUnrun(state.rootDescribeBlock);
}

function hasUnrun({ children, status }: CircusEntry): boolean {
  return children ? children.some(hasUnrun) : status !== 'done' && status !== 'todo';
}

/** A `describe` block has children, and a case has a status. */
interface CircusEntry {
  readonly children?: readonly CircusEntry[];
  readonly status?: string | null;
}

/** Jest reads snapshots with functions that it took from `fs` before the hooks were there. */
function noteSnapshots(global: typeof globalThis, testPath: string, observer: Observer): void {
  const resolved = Reflect.get(global, Symbol.for('$$jest-matchers-object'))?.state?.snapshotState
    ?._snapshotPath;
  const path = resolved ?? join(dirname(testPath), '__snapshots__', `${basename(testPath)}.snap`);
  observer.note(unobserved(() => existsSync(path)) ? 'read' : 'probe', path);
}
