import { debuglog } from 'node:util';

/** Prints to standard error when `NODE_DEBUG=nx-impact` is set. */
export const debug = debuglog('nx-impact');

/** The last sentence of a message about a failure whose cause only the debug log shows. */
export const DEBUG_HINT = 'Set NODE_DEBUG=nx-impact to see what it printed.';
