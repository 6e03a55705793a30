// A global setup may start a server in Playwright's main process, so that process is recorded as one more server.
import { attempt } from '@nx-impact/core/model';
import { COMMON, writePart } from '../record/parts';
import type { Session } from '../record/session';
import { answerCuts } from '../servers/answer';
import { startSlicing } from '../servers/slicer';
import { serverSlices } from '../servers/slices';
import { watchBrowsers } from './browser/browsers';
import { isPlaywright } from './callers';

export interface MainRecording {
  afterSetup(): Promise<void>;
  /** Called once Playwright has loaded the spec files, which each worker loads again. */
  afterLoading(): void;
  /** Called after the global teardown. It throws if something was not recorded. */
  end(): Promise<void>;
}

export function recordMainProcess(session: Session): MainRecording {
  const slicer = startSlicing(session, { isRunner: isPlaywright });
  const drainBrowsers = watchBrowsers(session);
  const leaveSlice = () => serverSlices.leave(session.folder, slicer.cut());
  let hasSetUp = false;
  let answers = false;

  return {
    async afterSetup() {
      hasSetUp = attempt(() => (leaveSlice(), true)) ?? false;
    },
    afterLoading() {
      answers = attempt(() => (slicer.cut(), answerCuts(session.folder, slicer, leaveSlice), true)) ?? false;
    },
    async end() {
      if (!hasSetUp || !answers) throw new Error('The global setup was not recorded.');
      writePart(session, COMMON, await drainBrowsers());
      writePart(session, COMMON, slicer.cut());
    },
  };
}
