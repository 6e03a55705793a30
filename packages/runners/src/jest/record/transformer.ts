// Every module of a sandbox passes through its transformer, even one whose code comes from a cache.
import { readFileSync } from 'node:fs';
import type { Config } from '@jest/types';
import {
  isOwnPath,
  observe,
  wrap,
  type Compiled,
  type Event,
  type Observer,
  type Session,
} from '../../record';
import type { Format } from '../coverage/stored';
import { isJestsInTransform } from './toolchain';
import { keepTransformEvents, keptTransformEvents } from './transform-events';

interface Transformed {
  readonly code: string;
  readonly sourceMapPath?: string | null;
}

type Request = [path: string, options: { readonly supportsStaticESM?: boolean }];

/** For a transformer whose code a test file runs. */
interface Sandbox {
  readonly observer: Observer;
  /** What to put after the code of each module of the workspace. */
  readonly suffix: string;
  afterTransform(): void;
}

export interface Modules {
  /** Those of the workspace. */
  readonly compiled: (Compiled & { readonly format: Format })[];
  /** The same, as the code of each path. */
  readonly codes: Map<string, string>;
  /** What the transformers did for them, now or when their code was cached. */
  readonly events: Event[];
}

/** Jest keeps each result for the life of a worker, and hands out the same object. */
const described = new WeakMap<Transformed, { compiled: Compiled; events: readonly Event[] }>();

export function watchTransformer(
  transformer: object,
  { cacheDirectory }: Config.ProjectConfig,
  session: Session,
  sandbox?: Sandbox,
): Modules {
  const modules: Modules = { compiled: [], codes: new Map(), events: [] };
  const seen = new Set<Transformed>();
  const add = ([path, options]: Request, result: Transformed) => {
    sandbox?.observer.note('load', path);
    if (!isOwnPath(session.root, path)) return result;
    const given = sandbox?.suffix ? { ...result, code: result.code + sandbox.suffix } : result;
    if (seen.has(result)) return given;
    seen.add(result);
    modules.codes.set(path, result.code);
    const module = described.get(result) ?? {
      compiled: compiledOf(path, result),
      events: keptTransformEvents(cacheDirectory, path, result.code),
    };
    // What a transform that is still pending has read is not kept yet.
    if (!scope) described.set(result, module);
    modules.compiled.push({ ...module.compiled, format: options.supportsStaticESM ? 'esm' : 'cjs' });
    modules.events.push(...module.events);
    return given;
  };

  // Transforms that overlap cannot be told apart, so each is charged with what all of them did.
  let scope: { observer: Observer; pending: number; made: [string, string][] } | undefined;
  const begin = () => {
    scope ??= { observer: observe(session, { isRunner: isJestsInTransform }), pending: 0, made: [] };
    scope.pending++;
  };
  const end = (path: string, result: Transformed | undefined) => {
    if (!scope) return;
    if (result) scope.made.push([path, result.code]);
    if (--scope.pending > 0) return;
    const events = scope.observer.stop();
    modules.events.push(...events);
    for (const [file, code] of scope.made) keepTransformEvents(cacheDirectory, file, code, events, session);
    scope = undefined;
    sandbox?.afterTransform();
  };

  wrap(transformer, 'transformSource', (call, args) => {
    let result: Transformed | undefined;
    begin();
    try {
      return (result = call(...args));
    } finally {
      end(args[0], result);
    }
  });
  wrap(transformer, 'transformSourceAsync', (call, args) => {
    begin();
    return after(call(...args), (result) => end(args[0], result));
  });
  wrap(transformer, 'transform', (call, args) => add(args as Request, call(...args)));
  wrap(transformer, 'transformAsync', (call, args) =>
    call(...args).then((result: Transformed) => add(args as Request, result)),
  );
  wrap(
    transformer,
    'transformJson',
    (call, args) => (sandbox?.observer.note('load', args[0]), call(...args)),
  );
  return modules;
}

function after(promise: Promise<Transformed>, then: (result: Transformed | undefined) => void) {
  promise.then(then, () => then(undefined));
  return promise;
}

function compiledOf(path: string, { code, sourceMapPath }: Transformed): Compiled {
  return {
    path,
    code,
    map: () => (sourceMapPath ? JSON.parse(readFileSync(sourceMapPath, 'utf8')) : undefined),
  };
}
