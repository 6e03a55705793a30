import { removeValue, valueAt } from '@nx-impact/core/editing';

/** Blank, they connect to nothing. */
export const CLOUD_VARIABLES = { NX_NO_CLOUD: 'true', NX_CLOUD_ACCESS_TOKEN: '', NX_CLOUD_AUTH_TOKEN: '' };

/** An `nx.json` that names no Nx Cloud account. Early releases of Nx 22 run tasks through it despite NX_NO_CLOUD. */
export function withoutCloud(nxJson: string): string {
  return ['nxCloudId', 'nxCloudAccessToken', 'tasksRunnerOptions'].reduce(
    (text, key) => (valueAt(text, [key]) === undefined ? text : removeValue(text, [key])),
    nxJson,
  );
}
