// Records the browsers that Playwright starts from this process.
import { ChildProcess } from 'node:child_process';
import type { Debugger } from 'node:inspector';
import { type EncodedSourceMap, TraceMap } from '@jridgewell/trace-mapping';
import type { ScriptRun } from '@nx-impact/core/model';
import type { Part } from '../../record/events';
import { Log, unobserved } from '../../record/process/log';
import { ANOTHER_MACHINE } from '../../record/process/watch-sockets';
import { wrap } from '../../record/process/wrap';
import { runOf } from '../../record/scripts';
import type { Session } from '../../record/session';
import { type AppScript, identify } from './app-script';
import { Chromium } from './chromium';
import type { Evaluation, ParsedScript } from './evaluation';
import { mapOf } from './fetch-map';
import { keptMapsOf } from './kept-maps';
import { patiently } from './patience';
import { withoutShiftedFunctions } from './rewritten-imports';
import type { Target } from './target';
import { isLoopback } from './traffic';

/** How Playwright starts Firefox, WebKit, Electron, and a Chromium that it reaches by a port. */
const OTHER_BROWSER = /^(-juggler-pipe|--inspector-pipe|--remote-debugging-port(=.*)?)$/;
/** The scripts that a test evaluates in a page have no address. */
const APP_URL = /^(https?|file|blob|webpack(-internal)?):/;
const UNREAD: AppScript = { gap: 'runs a script that the recorder could not read' };

/** The result gives what the browsers have done since it was last called. */
export function watchBrowsers(session: Session): () => Promise<Part> {
  const browsers: Chromium<AppScript>[] = [];
  const known = new Map<string, Promise<AppScript>>();
  let log = new Log(session, {});

  const describe = (parsed: ParsedScript, target: Target<AppScript>) => {
    if (!APP_URL.test(parsed.url)) return undefined;
    const key = `${parsed.hash} ${parsed.url}`;
    const script = known.get(key) ?? read(session, parsed, target).catch(() => (known.delete(key), UNREAD));
    known.set(key, script);
    return script;
  };
  wrap(ChildProcess.prototype, 'spawn', (call, args, child: ChildProcess) => {
    const flags: string[] = args[0]?.args ?? [];
    const result = call(...args);
    if (flags.some((flag) => OTHER_BROWSER.test(flag)))
      log.gap('browser', 'starts a browser that cannot be recorded');
    else if (flags.includes('--remote-debugging-pipe') && child.pid) {
      const onServer = (host: string, port: number) =>
        log.note('connect', isLoopback(host) ? `port ${port}` : ANOTHER_MACHINE);
      browsers.push(new Chromium(child, { describe, onServer, onGap: (note) => log.gap('browser', note) }));
    }
    return result;
  });

  return async () => {
    const drained = browsers.map((browser) => browser.drain((each) => runsOf(session, each, log)));
    const runs = await Promise.all((await Promise.all(drained)).flat());
    const events = log.all();
    log = new Log(session, {});
    return { events, runs: runs.flat() };
  };
}

async function read({ root }: Session, parsed: ParsedScript, target: Target<AppScript>): Promise<AppScript> {
  const { scriptId, url, startLine, startColumn } = parsed;
  const [{ scriptSource: code }, map] = await Promise.all([
    target.send<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', { scriptId }),
    mapOf(parsed, target),
  ]);
  return unobserved(() => {
    const maps = map
      ? [map]
      : keptMapsOf(root, code).map((kept) => new TraceMap(kept as EncodedSourceMap, url));
    const served = { url, code, isInline: startLine + startColumn > 0 };
    const readings = maps.map((each) => identify(root, { ...served, map: each }));
    return readings.find(({ gap }) => !gap) ?? readings[0] ?? identify(root, { ...served, map: undefined });
  });
}

async function runsOf(session: Session, evaluation: Evaluation<AppScript>, log: Log): Promise<ScriptRun[]> {
  const functions = evaluation.functions();
  const { compiled, wholly = [], farewells = [], gap } = (await patiently(evaluation.script)) ?? UNREAD;
  if (gap) log.gap('browser', gap);
  for (const path of wholly) log.note('load', path);
  // A page answers nothing while it is being left, so what its listeners do then is not counted.
  for (const path of evaluation.wasLeft ? farewells : []) log.note('unseen', path);
  if (!compiled) return [];
  const counted =
    compiled.bundled || !functions ? functions : withoutShiftedFunctions(functions, compiled.code);
  const run = runOf(session, counted ?? [], compiled);
  return [counted ? run : { ...run, idle: [] }];
}
