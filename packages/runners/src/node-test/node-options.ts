import { bundlePath } from '@nx-impact/core/model';
import { toNodeOptions } from '../command/node-flags';

const preloadFlag = (): string => toNodeOptions([{ name: '--require', value: bundlePath('node-test') }]);

/** The user's own part of NODE_OPTIONS. A plugin's process keeps what its hook added for an earlier command. */
export function withoutPreload(nodeOptions = ''): string {
  return nodeOptions.replace(preloadFlag(), '').trim();
}

export function withPreload(nodeOptions = ''): string {
  return `${withoutPreload(nodeOptions)} ${preloadFlag()}`.trim();
}
