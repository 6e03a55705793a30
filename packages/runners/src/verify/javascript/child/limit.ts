import { createContext, Script } from 'node:vm';
import { isError } from './encode';

const context = createContext({ work: () => {} });
const script = new Script('work()');

export class OutOfTime extends Error {}

/** Only a script with a timeout can interrupt a loop that never yields. */
export function within<Result>(milliseconds: number, work: () => Result): Result {
  context['work'] = work;
  try {
    return script.runInContext(context, { timeout: milliseconds });
  } catch (error) {
    const isTimeout = isError(error) && Reflect.get(error, 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw isTimeout ? new OutOfTime() : error;
  }
}
