import { bundlePath } from '@nx-impact/core/model';
import { toNodeOptions } from '../command/node-flags';

const preloadFlag = (): string => toNodeOptions([{ name: '--require', value: bundlePath('idle-preload') }]);

export function withIdlePreload(nodeOptions: string | undefined): string {
  return nodeOptions === undefined ? preloadFlag() : `${nodeOptions} ${preloadFlag()}`;
}

/** Leaves the variable exactly as it was, since tests may read it. */
export function leaveNodeOptions(env: NodeJS.ProcessEnv): void {
  const given = env['NODE_OPTIONS'];
  if (given === preloadFlag()) delete env['NODE_OPTIONS'];
  else if (given) env['NODE_OPTIONS'] = given.replace(` ${preloadFlag()}`, '').replace(preloadFlag(), '');
}
