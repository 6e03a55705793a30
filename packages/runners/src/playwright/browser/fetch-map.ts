import { FlattenMap, type TraceMap } from '@jridgewell/trace-mapping';
import type { ParsedScript } from './evaluation';
import type { Target } from './target';
import { isLoopback } from './traffic';

interface Loaded {
  readonly resource: { readonly success: boolean; readonly stream?: string };
}

interface Chunk {
  readonly data: string;
  readonly base64Encoded?: boolean;
  readonly eof: boolean;
}

/** The source map of a script. One that the script does not name is looked for beside it, where builds hide theirs. */
export async function mapOf<Script>(
  { url, sourceMapURL, startLine, startColumn }: ParsedScript,
  target: Target<Script>,
): Promise<TraceMap | undefined> {
  const isInline = sourceMapURL?.startsWith('data:');
  if (!sourceMapURL && startLine + startColumn > 0) return undefined;
  try {
    if (sourceMapURL && isInline) {
      const encoded = sourceMapURL.slice(sourceMapURL.indexOf(',') + 1);
      return new FlattenMap(Buffer.from(encoded, 'base64').toString(), url);
    }
    const address = new URL(sourceMapURL || url.replace(/(?=[?#])|$/, '.map'), url);
    // Only a server on this machine can have been recorded, so no other is asked for anything.
    if (!isLoopback(address.hostname)) return undefined;
    return new FlattenMap(await download(address.href, target), address.href);
  } catch {
    return undefined;
  }
}

/** The browser fetches it, with the page's cookies and trust in certificates. The page and its routes see nothing. */
async function download<Script>(url: string, { send, info, isFrame }: Target<Script>): Promise<string> {
  const options = { disableCache: false, includeCredentials: true };
  const request = { url, options, ...(isFrame && { frameId: info.targetId }) };
  const { resource } = await send<Loaded>('Network.loadNetworkResource', request);
  const handle = resource.stream;
  if (!resource.success || !handle) throw new Error('The source map is not served.');
  const pieces: Buffer[] = [];
  for (let isRead = false; !isRead;) {
    const { data, base64Encoded, eof } = await send<Chunk>('IO.read', { handle });
    pieces.push(Buffer.from(data, base64Encoded ? 'base64' : 'utf8'));
    isRead = eof;
  }
  await send('IO.close', { handle });
  return Buffer.concat(pieces).toString();
}
