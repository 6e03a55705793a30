import { debuglog } from 'node:util';

const debug = debuglog('nx-impact');

/** A recorder that fails leaves no record, and the test never hears of it. `NODE_DEBUG=nx-impact` shows why. */
export function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    debug('recording failed: %o', error);
    return undefined;
  }
}
