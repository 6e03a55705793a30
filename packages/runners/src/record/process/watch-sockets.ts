import dgram from 'node:dgram';
import dns from 'node:dns';
import { Server, Socket } from 'node:net';
import { withLog } from './log';
import { absolute } from './originals';
import { wrap } from './wrap';

const THIS_MACHINE = /^(|(.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?|::ffff:127(\.\d+){3})$/;
/** A host's name may be a secret, so it is never noted. */
export const ANOTHER_MACHINE = 'another machine';

export function watchSockets(): void {
  const addresses = new WeakMap<Socket, string>();
  wrap(Socket.prototype, 'connect', (call, args, socket) => {
    const address = addressOf(args);
    addresses.set(socket, address);
    withLog((log) => log.note('connect', address));
    return call(...args);
  });
  // A pool keeps connections open, and so hands one file's to the next.
  wrap(Socket.prototype, '_writeGeneric', (call, args, socket) => {
    const address = addresses.get(socket);
    if (address) withLog((log) => log.note('connect', address));
    return call(...args);
  });
  // Every way to listen ends here, and Node keeps this method for those who wrap it.
  wrap(Server.prototype, '_listen2', (call, args, server: Server) => {
    const result = call(...args);
    const address = server.address();
    if (address)
      withLog((log) => log.note('serve', addressOf([typeof address === 'string' ? address : address.port])));
    return result;
  });

  const resolvers = [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype];
  for (const owner of resolvers) {
    const queries = Object.keys(owner).filter((name) => /^(resolve|reverse|lookup)/.test(name));
    for (const name of queries)
      noteGap(owner, name, 'looks up a host', ([host]) => !THIS_MACHINE.test(`${host}`));
  }
  noteGap(dgram.Socket.prototype, 'bind', 'uses a UDP socket', () => true);
}

function noteGap(owner: object, name: string, note: string, applies: (args: unknown[]) => boolean): void {
  wrap(owner, name, (call, args) => {
    withLog((log) => applies(args) && log.gap('socket', note));
    return call(...args);
  });
}

/** Node passes on the arguments of `connect` in an array. */
function addressOf(args: readonly unknown[]): string {
  const [first, second] = args.flat();
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  const options: { path?: unknown; port?: unknown; host?: unknown } =
    typeof first === 'object' && first ? first : isPath ? { path: first } : { port: first, host: second };
  if (typeof options.path === 'string' && options.path) return `path ${absolute(options.path)}`;
  const host = typeof options.host === 'string' ? options.host : '';
  return THIS_MACHINE.test(host) ? `port ${Number(options.port)}` : ANOTHER_MACHINE;
}
