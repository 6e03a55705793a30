import { claimTask, type Claim } from '../../narrowing/claim';
import { beginTask } from '../../record';
import { Recording } from './recording';

/** What Nx asks of this process. One of the two is there. */
export interface Task {
  readonly claim: Claim | undefined;
  readonly recording: Recording | undefined;
}

let joined: Promise<Task | undefined> | undefined;

/** Has the same answer however many projects ask. It is undefined where Vitest is to be left alone. */
export function joinTask(): Promise<Task | undefined> {
  return (joined ??= join());
}

async function join(): Promise<Task | undefined> {
  // Both look at the variables, which must not change in between.
  const claim = claimTask();
  const begun = await beginTask();
  const recording = begun && new Recording(begun);
  return (claim ?? recording) && { claim, recording };
}
