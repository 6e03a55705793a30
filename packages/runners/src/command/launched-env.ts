import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'dotenv';
import { expand } from 'dotenv-expand';
import { parse as parseJsonc } from 'jsonc-parser';
import type { Command } from './commands';
import type { EnvLoad } from './env-launchers';

type Variables = Record<string, string>;

/** The variables with which a command starts, given those that it inherits. */
export function launchedEnv(
  { env: assigned, envLoads = [] }: Pick<Command, 'env' | 'envLoads'>,
  inherited: Readonly<Variables>,
  root: string,
): Variables {
  const env = { ...inherited, ...assigned };
  for (const load of envLoads) {
    const present = load.files.map((file) => resolve(root, file)).filter(existsSync);
    const loaded: Variables = {};
    for (const path of load.takesFirst ? present.slice(0, 1) : present) {
      for (const [name, value] of Object.entries(variablesIn(path, load))) {
        const isAssignedLater = assigned[name] !== load.assignedBefore[name];
        const isSet = name in env || name in loaded;
        if (!isAssignedLater && (load.overrides || !isSet)) loaded[name] = value;
      }
    }
    const expanded = load.expands
      ? expand({ parsed: loaded, processEnv: { ...env, ...loaded } }).parsed
      : loaded;
    Object.assign(env, expanded);
  }
  return env;
}

function variablesIn(path: string, { sections, takesFirst }: EnvLoad): Variables {
  const text = textOf(path);
  const isJson = sections !== undefined || (takesFirst && path.endsWith('.json'));
  if (!isJson) return parse(text);
  const document = parseJsonc(text) ?? {};
  const values = sections ? Object.assign({}, ...sections.map((name) => document[name])) : document;
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

/** To the launchers too, a folder or a file that cannot be read holds no variable. */
function textOf(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return '';
  }
}
