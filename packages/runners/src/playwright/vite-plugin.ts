import { realpathSync } from 'node:fs';
import { attempt } from '@nx-impact/core/model';
import { MODE_VARIABLE } from '../narrowing/plan';
import { RECORD_VARIABLE } from '../record/session';
import { keepMap, removeOldMaps } from './browser/kept-maps';

type Output = { readonly code?: string; readonly source?: string | Uint8Array };

interface Plugin {
  readonly name: string;
  readonly apply: 'build';
  readonly enforce: 'post';
  config(config: {
    build?: { sourcemap?: unknown; ssr?: unknown };
    plugins?: readonly unknown[];
  }): object | undefined;
  readonly generateBundle: object;
}

/** These would write, compress or upload maps of their own, once the build has any. */
const USES_MAPS = /pwa|workbox|sentry|datadog|bugsnag|rollbar|faro|posthog|compress|legacy/i;

/** Has a build that ships no source maps make them all the same, and keeps them for the recorder, out of its output. */
export function keepSourceMaps(): Plugin {
  let root: string | undefined;

  const takeMaps = (_options: unknown, bundle: Record<string, Output>) => {
    const keptIn = root;
    if (!keptIn) return;
    for (const [name, map] of Object.entries(bundle)) {
      const script = /\.[cm]?js\.map$/.test(name) ? bundle[name.slice(0, -'.map'.length)] : undefined;
      if (!script) continue;
      attempt(() => keepMap(keptIn, textOf(script), JSON.parse(textOf(map))));
      delete bundle[name];
    }
    attempt(() => removeOldMaps(keptIn));
  };
  return {
    name: 'nx-impact-source-maps',
    apply: 'build',
    enforce: 'post',
    config({ build, plugins = [] }) {
      const { NX_WORKSPACE_ROOT: workspace, NX_TASK_TARGET_TARGET: task } = process.env;
      const isOff = [MODE_VARIABLE, RECORD_VARIABLE].some((name) => process.env[name] === 'off');
      const names = plugins.flat(Infinity).map((plugin) => String(Reflect.get(Object(plugin), 'name')));
      const isLeftAlone =
        build?.sourcemap !== undefined || build?.ssr || names.some((name) => USES_MAPS.test(name));
      if (!workspace || !task || isOff || isLeftAlone) return undefined;
      root = realpathSync.native(workspace);
      return { build: { sourcemap: 'hidden' } };
    },
    generateBundle: { order: 'post', handler: takeMaps },
  };
}

function textOf({ code, source = '' }: Output): string {
  return code ?? Buffer.from(source).toString();
}
