// The entry that Jest requires as its `runtime`, and that its workers require before anything else.
import { findSession, isOwnPath, quietly, type Session } from '../../record';
import { defaultExportOf } from '../run/jest-types';
import { recordFile, type RuntimeArguments } from './file';
import { watchedSession, watchOutside } from './outside';

if (process.execArgv[1] === __filename) {
  process.execArgv.splice(0, 2);
  const session = findSession();
  if (session) quietly(() => watchOutside(session));
}

/** Called with `new`, it gives the runtime that Jest would have made. */
export default function RecordedRuntime(...args: RuntimeArguments): object {
  const Runtime = defaultExportOf<new (...given: unknown[]) => object>(require(args[0].recordedRuntime));
  const session = watchedSession() ?? quietly(watchLate);
  if (session) quietly(() => recordFile(session, args));
  return new Runtime(...args);
}

/** A thread cannot be given flags if Node has one that only a process takes, such as a limit on memory. */
function watchLate(): Session | undefined {
  const session = findSession();
  if (!session) return undefined;
  const observer = watchOutside(session);
  if (Object.keys(require.cache).some((path) => isOwnPath(session.root, path)))
    observer.gap('thread', 'has a transformer or an environment that was loaded before the recorder');
  return session;
}
