// The entry that Node requires first in a followed process or thread. It may be any Node, so this stays small and plain.
const TICKET = 'NX_IMPACT_TICKET';
const OLDEST_MAJOR = 20;

try {
  const threads: typeof import('node:worker_threads') = require('worker_threads');
  const ticket = threads.isMainThread ? takeFromVariables() : takeFromParent(threads);
  if (ticket && parseInt(process.versions.node) >= OLDEST_MAJOR)
    require(__filename.replace(/preload\.js$/, 'child.js')).enter(ticket);
} catch {
  // The child runs as it would have, and its parent's record says that it was not entered.
}

/** Leaves the variables as the parent meant them. */
function takeFromVariables() {
  const ticket = JSON.parse(process.env[TICKET] || '');
  delete process.env[TICKET];
  const own = `--require ${JSON.stringify(__filename)} `;
  const rest = (process.env['NODE_OPTIONS'] || '').replace(own, '');
  if (rest === '' && ticket.nodeOptions === undefined) delete process.env['NODE_OPTIONS'];
  else process.env['NODE_OPTIONS'] = rest;
  return ticket;
}

function takeFromParent(threads: typeof import('node:worker_threads')) {
  const ticket = threads.getEnvironmentData(TICKET);
  threads.setEnvironmentData(TICKET, undefined as never);
  if (process.execArgv[1] === __filename) process.execArgv.splice(0, 2);
  return ticket;
}
