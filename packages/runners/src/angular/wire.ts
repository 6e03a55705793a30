import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  addProperty,
  holdsComment,
  type JsonPath,
  removeEmpty,
  removeValue,
  valueAt,
} from '@nx-impact/core/editing';
import type { Snapshot } from '@nx-impact/core/model';
import { effectiveOptions } from '../command/options';
import type { RunnerTarget } from '../runner';
import { vitestWiring } from '../vitest/wire';
import { firstIn } from '../wiring/starts';
import { UnsafeEdit, type Wiring } from '../wiring/wiring';
import {
  browserReason,
  type BuilderOptions,
  configOf,
  EXECUTORS,
  FIRST_VERSION,
  PACKAGED_CONFIG,
} from './builder';

const OPTION = 'runnerConfig';
const ISOLATION =
  "Angular's unit-test builder now isolates its test files, as none could be skipped while they shared their modules. Each file then starts its own DOM, which makes a full run slower. To keep sharing and run a target whole, set its option runnerConfig to false.";

/** A target with a Vitest config gets the plugin there. One without is given the packaged config. */
export const angularWiring: Wiring = {
  configsOf,
  linesToAdd: vitestWiring.linesToAdd,

  wire(path, text, files, targets) {
    if (!path.endsWith('.json') || text === undefined) return vitestWiring.wire(path, text, files, targets);
    const lacking = targets.filter(({ target }) => target.options[OPTION] === undefined);
    const lines = [`"${OPTION}": "${PACKAGED_CONFIG}"`];
    if (lacking.length === 0) return { text };
    if (!existsSync(join(files.root, PACKAGED_CONFIG)))
      throw new UnsafeEdit(`there is no ${PACKAGED_CONFIG}, so its path needs adjusting`, lines);
    const places = lacking.map(({ id }) => [...targetsIn(path), id.target, 'options', OPTION]);
    return {
      text: places.reduce((edited, place) => addProperty(edited, place, PACKAGED_CONFIG), text),
      remark: ISOLATION,
    };
  },

  unwire(path, text, emptyBefore) {
    if (!/(^|\/)(project|package)\.json$/.test(path)) return text;
    const names = Object.keys(valueAt(text, targetsIn(path)) ?? {});
    return names.reduce((edited, name) => {
      const options = [...targetsIn(path), name, 'options'];
      if (valueAt(edited, [...options, OPTION]) !== PACKAGED_CONFIG) return edited;
      const removed = removeValue(edited, [...options, OPTION]);
      const isOwn = !emptyBefore.includes(options.join('.')) && !holdsComment(removed, options);
      const isEmpty = Object.keys(valueAt(removed, options) ?? {}).length === 0;
      if (!isOwn || !isEmpty) return removed;
      // The target's own entry is new only if the target is inferred, or takes all from `targetDefaults`.
      const target = options.slice(0, -1);
      const withoutOptions = removeValue(removed, options);
      return emptyBefore.includes(target.join('.')) ? withoutOptions : removeEmpty(withoutOptions, target);
    }, text);
  },
};

function targetsIn(path: string): JsonPath {
  return posix.basename(path) === 'package.json' ? ['nx', 'targets'] : ['targets'];
}

function configsOf({ project, target }: RunnerTarget, files: Snapshot): string[] {
  if (!EXECUTORS.includes(target.executor ?? '') || !takesConfig(files.root)) return [];
  const variants = [undefined, ...Object.keys(target.configurations)].map((name): BuilderOptions =>
    effectiveOptions({ ...target, defaultConfiguration: name }),
  );
  const named = variants
    .filter((options) => !browserReason(options))
    .flatMap((options) => configOf(options, project, files) ?? []);
  // The option would reach every configuration, and Karma would take it for a config of its own.
  const mayGetOption =
    target.options[OPTION] === undefined &&
    target.options['isolate'] !== false &&
    !variants.some(browserReason);
  const definition = firstIn(project.root, ['project.json', 'package.json'], files);
  const isPackaged = mayGetOption || named.includes(PACKAGED_CONFIG);
  return [
    ...named.filter((path) => files.files.has(path)),
    ...(isPackaged && definition ? [definition] : []),
  ];
}

/** An older builder rejects the option. */
function takesConfig(root: string): boolean {
  const manifest = join(root, 'node_modules/@angular/build/package.json');
  return (
    existsSync(manifest) && parseInt(JSON.parse(readFileSync(manifest, 'utf8')).version) >= FIRST_VERSION
  );
}
