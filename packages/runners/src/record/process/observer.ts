import { syncBuiltinESMExports } from 'node:module';
import type { Gap } from '@nx-impact/core/model';
import type { Event, EventKind } from '../events';
import type { Session } from '../session';
import { noteBuiltins } from './builtins';
import { closeLog, Log, openLog, type LogOptions } from './log';
import { perThread } from './per-thread';
import { watchAddons } from './watch-addons';
import { watchFiles } from './watch-files';
import { watchProcesses } from './watch-processes';
import { watchSockets } from './watch-sockets';
import { watchThreads } from './watch-threads';
import { keepVariablesCloneable, watchVariables } from './watch-variables';

export interface Observer {
  /** For what the hooks cannot see, such as a module that came from the runner's cache. */
  note(kind: EventKind, value?: string): void;
  gap(kind: Gap['kind'], note: string): void;
  soFar(): Event[];
  stop(): Event[];
}

/** Watches what this thread does outside itself. While several observers are at work, the latest gets it all. */
export function observe(session: Session, options: LogOptions = {}): Observer {
  installHooks();
  const log = new Log(session, options);
  openLog(log);
  return {
    note: (kind, value) => log.note(kind, value),
    gap: (kind, note) => log.gap(kind, note),
    soFar: () => log.all(),
    stop() {
      closeLog(log);
      noteBuiltins(log);
      return log.all();
    },
  };
}

/** The hooks stay for good, since any module may have kept a reference to one. With no observer they do nothing. */
export function installHooks(): void {
  perThread('hooks', () => {
    watchFiles();
    watchSockets();
    watchProcesses();
    keepVariablesCloneable();
    watchThreads();
    watchVariables(process);
    watchAddons();
    syncBuiltinESMExports();
  });
}
