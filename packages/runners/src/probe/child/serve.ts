import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { serve } from '@nx-impact/core/child';
import { messageOf } from '@nx-impact/core/model';
import type {
  Outcome,
  ProbeQuestion,
  ProbeReply,
  ProbeRequest,
  RunnerSettings,
  ScratchFile,
} from '../protocol';
import { usedManifestFields } from './manifest-fields';
import { root } from './paths';
import { takeReads } from './recording';
import { Inherent, Unsupported } from './unsupported';
import { assumedVariables, recordLibraryVariables, useEnv } from './watch-env';
import { tsconfigSearch, watchFiles } from './watch-files';
import { watchModules } from './watch-modules';
import { watchOutside } from './watch-outside';

type Ask = (request: ProbeRequest) => Promise<RunnerSettings>;

const MAX_MESSAGE_LENGTH = 300;

/** Answers the parent's requests, one at a time, until it ends this process. */
export function serveProbe(ask: Ask): void {
  let reportScratch: ((file: ScratchFile) => void) | undefined;
  watchFiles((path) => reportScratch?.({ path: resolve(path) }));
  const endTurn = watchModules();
  const takeContact = watchOutside();
  // Plugins start work in the background, which fails when their server closes. It says nothing about the settings.
  process.on('unhandledRejection', () => {});
  serve<ProbeQuestion, ProbeReply, ScratchFile>(async ({ request, env }, note) => {
    reportScratch = note;
    useEnv(env);
    takeReads();
    tsconfigSearch.hasListed = false;
    tsconfigSearch.files.clear();
    const outcome = await outcomeOf(ask, request);
    const contact = takeContact();
    // A library may keep what it learnt from outside, and give it to the next config unnoticed.
    const tainted =
      [endTurn(), recordLibraryVariables()].some((turn) => turn.tainted) || contact !== undefined;
    const reads = takeReads();
    const suites = outcome.kind === 'settings' ? outcome.settings.suites : [];
    const manifestFields = usedManifestFields([
      ...reads.files,
      ...suites.flatMap(({ configFiles }) => configFiles),
    ]);
    return { answer: { outcome, reads, contact, manifestFields }, tainted };
  });
}

async function outcomeOf(ask: Ask, request: ProbeRequest): Promise<Outcome> {
  try {
    process.chdir(resolve(root, request.cwd));
    return { kind: 'settings', settings: { ...(await ask(request)), assumedVariables: assumedVariables() } };
  } catch (error) {
    if (error instanceof Inherent) return { kind: 'inherent', reason: error.message };
    if (error instanceof Unsupported) return { kind: 'unsupported', reason: error.message };
    const text = stripVTControlCharacters(messageOf(error));
    const summary = text
      .split(/\n\s+at |\nRequire stack:/)[0]!
      .replace(/\s+/g, ' ')
      .replaceAll(root, '.');
    return {
      kind: 'failed',
      reason: 'Its config does not load: fix the error that the target or "nx-impact doctor" prints.',
      errorText: summary.trim().slice(0, MAX_MESSAGE_LENGTH),
    };
  }
}
