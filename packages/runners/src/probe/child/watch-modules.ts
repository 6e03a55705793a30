import Module, { isBuiltin, register } from 'node:module';
import { isAbsolute, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { isOwnCode } from './callers';
import type { HookData } from './import-hook';
import { ownPath, packageOf, root } from './paths';
import { recording } from './recording';

/**
 * Records the modules that configs load. The result ends one config's turn: it unloads the user's modules, so that
 * the next config reads them again, and says whether this one met a module that could not be unloaded before.
 */
export function watchModules(): () => { tainted: boolean } {
  const { port1, port2: port } = new MessageChannel();
  const generation = new Int32Array(new SharedArrayBuffer(4));
  const data: HookData = { port, generation, rootUrl: pathToFileURL(root + sep).href };
  register(pathToFileURL(join(__dirname, 'import-hook.js')), { data, transferList: [port] });

  const { require: load } = Module.prototype;
  Module.prototype.require = function (this: Module | undefined, specifier: string) {
    // A library loads by an absolute path what a setting names, such as a preset or a plugin.
    if (isAbsolute(specifier) || (this?.filename && isOwnCode(this.filename))) notePackage(specifier);
    return load.call(this, specifier);
  };

  // Node keeps an ES module that came in through `require` for good.
  const pinned = new Set<string>();
  return () => {
    for (let next = receiveMessageOnPort(port1); next; next = receiveMessageOnPort(port1)) {
      if (next.message.startsWith('file:')) noteImport(fileURLToPath(next.message));
    }
    let tainted = false;
    for (const [path, module] of Object.entries(require.cache)) {
      if (!isOwnCode(path)) continue;
      noteImport(path);
      tainted ||= pinned.has(path);
      if (types.isModuleNamespaceObject(module?.exports)) pinned.add(path);
      delete require.cache[path];
    }
    Atomics.add(generation, 0, 1);
    return { tainted };
  };
}

function noteImport(path: string) {
  const own = ownPath(path);
  if (own) recording.files.add(own);
  else notePackage(path);
}

function notePackage(module: string) {
  const name = isBuiltin(module) ? undefined : packageOf(module);
  if (name) recording.packages.add(name);
}
