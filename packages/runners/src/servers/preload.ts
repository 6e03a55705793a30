// The entry that Node requires first in what may be a server. It may be any Node, so this stays small and plain.
const SERVERS = 'NX_IMPACT_SERVERS';
const OLDEST_NODE = 20;
/** These only start other processes, which get the same variables. */
const LAUNCHER =
  /[\\/](nx[\\/](dist[\\/])?bin[\\/]nx|npm-cli|npx-cli|pnpm|pnpx|yarn|corepack|cross-env)(\.[cm]?js)?$/;
/** Nx's daemon outlives the command, and neither it nor its workers serve a test. */
const NX_ITSELF = /[\\/]nx[\\/](dist[\\/])?src[\\/](daemon|project-graph)[\\/]/;

try {
  const fs: typeof import('node:fs') = require('fs');
  const { env } = process;
  const ticket = JSON.parse(env[SERVERS] || 'null');
  const given = process.argv[1] || '';
  const script = fs.existsSync(given) ? fs.realpathSync(given) : given;
  const task = `${env['NX_TASK_TARGET_PROJECT']}:${env['NX_TASK_TARGET_TARGET']}`;
  const isServer = ticket && (!ticket.tasks || ticket.tasks.includes(task)) && fs.existsSync(ticket.folder);

  if (!isServer || NX_ITSELF.test(script)) leaveNodeOptions();
  else {
    // What a server starts is a part of it, under whichever task's name.
    env[SERVERS] = JSON.stringify({ root: ticket.root, folder: ticket.folder });
    if (!LAUNCHER.test(script) && parseInt(process.versions.node) >= OLDEST_NODE)
      require(__filename.replace(/-preload\.js$/, '.js')).enterServer(ticket);
  }
} catch {
  // The server runs as it would have, and the tests that use it are left with no complete record.
}

/** Leaves the variable as the user set it. */
function leaveNodeOptions(): void {
  const own = `--require ${JSON.stringify(__filename)}`;
  const rest = (process.env['NODE_OPTIONS'] || '').replace(own, '').replace(/^ /, '');
  if (rest === '') delete process.env['NODE_OPTIONS'];
  else process.env['NODE_OPTIONS'] = rest;
}
