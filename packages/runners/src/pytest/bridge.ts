// The pytest plugin starts this, so that one piece of code decides for every runner whether a plan applies.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { announce } from '../narrowing/announce';
import { claimTask } from '../narrowing/claim';
import { reasonToSkip } from '../narrowing/skips';
import { reportOutcomes, wantsOutcomes } from '../outcome/channel';
import { recordPytest } from './record';

const claim = process.argv[2] === 'record' ? undefined : claimTask();
if (process.argv[2] === 'record') {
  void recordPytest();
} else if (claim && process.argv[2] === 'outcomes') {
  reportOutcomes(claim, JSON.parse(readFileSync(0, 'utf8')));
} else if (claim) {
  const { mode, root, task } = claim;
  const skipped = mode === 'narrow' ? task.skipped : [];
  announce(claim, skipped.length, task.selected.length + task.skipped.length || undefined);
  const reasons = skipped.map((file) => [resolve(root, file), reasonToSkip(task, file)]);
  console.log(
    JSON.stringify({
      wantsOutcomes: wantsOutcomes(claim),
      skipped: Object.fromEntries(reasons),
    }),
  );
}
