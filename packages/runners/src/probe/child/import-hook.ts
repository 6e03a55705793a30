// Node runs this on its loader thread. It reports every import, and has each config evaluate its own modules afresh.
import type { InitializeHook, ResolveHook } from 'node:module';
import type { MessagePort } from 'node:worker_threads';

export interface HookData {
  readonly port: MessagePort;
  readonly rootUrl: string;
  /** Holds the number of the request that is being answered. */
  readonly generation: Int32Array;
}

let data: HookData;

export const initialize: InitializeHook<HookData> = (given) => {
  data = given;
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  const resolved = await next(specifier, context);
  const isOwn = isOwnUrl(resolved.url);
  const isFromConfig = isOwnUrl(context.parentURL ?? '') || context.parentURL?.includes('.timestamp-');
  // A library imports by a URL what a setting names, such as a preset or a plugin.
  if (isOwn || isFromConfig || specifier.startsWith('file:')) {
    data.port.postMessage(resolved.url);
  }
  if (!isOwn) return resolved;
  const url = new URL(resolved.url);
  url.searchParams.set('probe', String(Atomics.load(data.generation, 0)));
  return { ...resolved, url: url.href };
};

function isOwnUrl(url: string): boolean {
  return url.startsWith(data.rootUrl) && !url.includes('/node_modules/', data.rootUrl.length - 1);
}
