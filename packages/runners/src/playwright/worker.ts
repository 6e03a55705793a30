// The entry that records one of Playwright's workers, and the browsers that it starts.
import type { TestInfo } from '@playwright/test';
import { attempt } from '@nx-impact/core/model';
import { now } from '../record/events';
import { unobserved } from '../record/process/log';
import { perThread } from '../record/process/per-thread';
import { findSession, type Session } from '../record/session';
import { cutServers } from '../servers/cut';
import { serverFolders } from '../servers/environment';
import { startSlicing } from '../servers/slicer';
import { watchBrowsers } from './browser/browsers';
import { isPlaywright } from './callers';
import { addFixtures, type Boundaries } from './fixtures';
import { type Stretch, stretches } from './stretches';

export function recordWorker(): void {
  // A config may wrap another that is wired too.
  perThread('playwright-worker', () => {
    const session = findSession();
    if (session) attempt(() => addFixtures(boundariesOf(session)));
    return {};
  });
}

function boundariesOf(session: Session): Boundaries {
  const folders = serverFolders(session, process.env);
  const slicer = startSlicing(session, { isRunner: isPlaywright });
  const drainBrowsers = watchBrowsers(session);
  let current: Pick<TestInfo, 'file' | 'testId'> | undefined;
  let from = now();
  let hasFailed = false;

  /** Ends a stretch. After any failure the worker leaves no more, so its later files get no record. */
  async function close(kind: Partial<Stretch>, cutsServers: boolean): Promise<void> {
    try {
      const browsers = await drainBrowsers();
      const own = slicer.cut();
      const stretch: Stretch = {
        ...{ worker: process.pid, file: current?.file, from, to: now(), lasts: own.lasts, usesServers: true },
        ...{
          events: [...own.events, ...browsers.events],
          runs: [...own.runs, ...browsers.runs],
        },
        ...kind,
      };
      if (!hasFailed) unobserved(() => stretches.leave(session.folder, stretch));
      if (cutsServers) cutServers(folders);
    } catch {
      hasFailed = true;
    }
    from = now();
  }

  return {
    async aroundWorker(_, work) {
      await work();
      await close({ file: undefined, lasts: true, isForAll: true, usesServers: false }, true);
    },
    async aroundTest({ file, testId }, work) {
      const isNewFile = file !== current?.file;
      current = { file, testId };
      // Since the last test, the worker has loaded this one's file.
      if (isNewFile) await close({ usesServers: false }, true);
      await work();
      await close({ testId }, false);
    },
    beforeWorkerFixture: () => close({ usesServers: current !== undefined }, true),
    beforeTeardown: () => close({ usesServers: false }, true),
    afterTeardown: () => close({ file: undefined, lasts: true, isForAll: true }, true),
    afterWorkerFixture: () => close({ lasts: true }, true),
  };
}
