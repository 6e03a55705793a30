// The modules that Node itself evaluates, whichever loader or compiler brought them.
import { readFileSync } from 'node:fs';
import { Session as Inspector, type Debugger } from 'node:inspector';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { attempt, type ScriptRun } from '@nx-impact/core/model';
import { ask, type ScriptCoverage } from '../counts';
import { noteBuiltins } from '../process/builtins';
import { isOwnPath, thread } from '../process/callers';
import { unobserved, withLog } from '../process/log';
import { fileURLToPath } from '../process/originals';
import { watchRequests } from '../process/requests';
import { quietly } from '../quietly';
import { runOf, type Compiled } from '../scripts';
import type { Session } from '../session';

/** Notes each module as it is compiled. The result turns counts into the runs of the workspace's modules. */
export function watchModules(
  session: Session,
  isLongLived = false,
): (counts: readonly ScriptCoverage[], onModules?: (modules: Compiled[]) => void) => ScriptRun[] {
  const scripts = new Map<string, { path: string; mapUrl: string | undefined }>();
  const inspector = new Inspector();
  inspector.connect();
  let isEnabled = false;
  inspector.on('Debugger.scriptParsed', ({ params: { scriptId, url, sourceMapURL } }) => {
    if (url.startsWith('node:')) withLog((log) => noteBuiltins(log, (name) => url === `node:${name}`));
    const path = url.startsWith('file:') ? attempt(() => fileURLToPath(url)) : url;
    if (!isEnabled || !path || !isAbsolute(path)) return;
    withLog((log) => log.note('load', path));
    if (!isOwnPath(session.root, path)) return;
    scripts.set(scriptId, { path, mapUrl: sourceMapURL });
    // A server lives long, and a build may replace its files and their maps meanwhile.
    if (isLongLived)
      process.nextTick(() => quietly(() => unobserved(() => runsOf([{ scriptId, url, functions: [] }]))));
  });
  ask(inspector, 'Debugger.enable');
  ask(inspector, 'Debugger.setSkipAllPauses', { skip: true });
  isEnabled = true;
  thread.watchesScripts = true;
  watchRequests();

  const runsOf: ReturnType<typeof watchModules> = (counts, onModules) => {
    const counted = counts.flatMap(({ scriptId, functions }) => {
      const script = scripts.get(scriptId);
      if (!script) return [];
      const source = ask<Debugger.GetScriptSourceReturnType>(inspector, 'Debugger.getScriptSource', {
        scriptId,
      });
      const { path, mapUrl } = script;
      return [{ functions, path, code: source.scriptSource, ...mapAt(mapUrl, path) }];
    });
    onModules?.(counted);
    return counted.map((module) => runOf(session, module.functions, module));
  };
  return runsOf;
}

function mapAt(url: string | undefined, module: string): Pick<Compiled, 'map' | 'mapPath'> {
  if (!url) return {};
  if (url.startsWith('data:'))
    return { map: () => JSON.parse(Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString()) };
  const mapPath = attempt(() => fileURLToPath(new URL(url, pathToFileURL(module))));
  return mapPath ? { mapPath, map: () => JSON.parse(readFileSync(mapPath, 'utf8')) } : {};
}
