import type { Message } from './pipe';

interface Response {
  readonly url: string;
  readonly remoteIPAddress?: string;
  readonly remotePort?: number;
}

interface NetworkEvent {
  readonly type?: string;
  readonly url?: string;
  readonly response?: Response;
  readonly redirectResponse?: Response;
}

export interface Server {
  readonly host: string;
  readonly port: number;
}

const LOOPBACK = /^(127\.|\[?::1?\]?$|\[?::ffff:127\.|0\.0\.0\.0$|(.*\.)?localhost$)/;
/** Such files from another machine, as fonts often are, are no part of what a change to the workspace can alter. */
const DECORATION = ['Font', 'Image', 'Media', 'Stylesheet'];

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** The server that an event shows the browser talking to. A response that the test made up itself has none. */
export function serverOf({ method, params }: Message): Server | undefined {
  const { type = '', url, response, redirectResponse } = params as NetworkEvent;
  if (method === 'Network.webSocketCreated' && url && URL.canParse(url)) {
    const { hostname, port, protocol } = new URL(url);
    return { host: hostname, port: Number(port) || (protocol === 'wss:' ? 443 : 80) };
  }
  const answer = method === 'Network.responseReceived' ? response : redirectResponse;
  if (!answer?.remoteIPAddress || !answer.remotePort) return undefined;
  if (isLoopback(answer.remoteIPAddress)) return { host: 'localhost', port: answer.remotePort };
  return DECORATION.includes(type)
    ? undefined
    : { host: new URL(answer.url).hostname, port: answer.remotePort };
}
