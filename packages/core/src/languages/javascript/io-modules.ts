const READERS = new Set([
  ...['fs', 'fs/promises', 'fs-extra', 'graceful-fs', 'glob', 'fast-glob', 'globby', 'tinyglobby'],
  ...['fdir', 'find-up', 'load-json-file', 'jsonfile'],
]);
const SPAWNERS = new Set([
  ...['child_process', 'worker_threads', 'cluster', 'execa', 'cross-spawn', 'tinyexec', 'nano-spawn'],
  ...['shelljs', 'zx'],
]);

/** What a module's functions do with the paths that they are given. */
export function ioOf(specifier: string): 'reads' | 'spawns' | undefined {
  const name = specifier.replace(/^node:/, '');
  return READERS.has(name) ? 'reads' : SPAWNERS.has(name) ? 'spawns' : undefined;
}

/** Whether an export of those modules can observe the workspace's files. */
export function observesFiles(name: string | undefined): boolean {
  return !/^(write|append|mk|rm|unlink|remove|output|ensure|empty|close|createWrite|constants|threadId|isMainThread|parentPort|workerData)/.test(
    name ?? '',
  );
}
