import { join } from 'node:path';
import { EXPORTS, type Callee } from '@nx-impact/core/verify';
import { settings } from './channel';
import type { Class } from './decode';
import { privateMembersOf } from './encode';
import type { Recorder } from './recorder';

export interface Located {
  /** The function itself, or the class or object that has it. */
  readonly holder: unknown;
  readonly classes: ReadonlyMap<string, Class>;
  /** The value of a name at the top of its module. */
  read(name: string): unknown;
}

type Load = (file: string) => Promise<Record<string, unknown>>;

/** Loads a function's module and those of the classes that its inputs need. Throws if its own does not load. */
export async function locate(
  { file, path, role, classes }: Callee,
  load: Load,
  recorder: Recorder,
): Promise<Located> {
  const reader = async (from: string) => {
    const module = await load(join(settings.root, from));
    const read = (name: string): unknown => {
      const exposed = recorder.exposed.get(from)?.[name];
      if (exposed) return exposed();
      if (name === EXPORTS)
        return Reflect.get(module, Symbol.toStringTag) === 'Module' ? module['default'] : module;
      return name === 'default' ? (module['default'] ?? module) : module[name];
    };
    return read;
  };

  const read = await reader(file);
  const found = new Map<string, Class>();
  for (const [name, from] of Object.entries(classes)) {
    const readThere = await reader(from).catch(() => undefined);
    const candidates = [readThere?.(name), readThere?.('default')];
    const type = candidates.find((each) => typeof each === 'function');
    if (type) found.set(name, type as Class);
  }
  const [root = '', ...members] = role === 'function' ? path : path.slice(0, -1);
  const holder = members.reduce((owner, name) => memberOf(owner, name), read(root));
  if (holder === undefined) throw new Error(`${path.join('.')} cannot be reached from outside its module`);
  return { holder, classes: found, read };
}

export function memberOf(owner: unknown, name: string): unknown {
  return name.startsWith('#') ? privateMembersOf(Object(owner))[name] : Reflect.get(Object(owner), name);
}
