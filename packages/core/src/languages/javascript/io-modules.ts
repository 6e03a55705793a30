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

const LOCAL_ADDRESS =
  /localhost|\b127(\.\d+){3}|\b0\.0\.0\.0|::1\b|\.sock$|^(http|ws|tcp|grpc)s?:\/\/[^./]+(\/|$)/;

/** Whether a text may say where a server on this machine listens. A host without a dot may be a container's. */
export function holdsLocalAddress(text: string): boolean {
  return LOCAL_ADDRESS.test(text);
}

/** Whether an export of those modules can observe the workspace's files. */
export function observesFiles(name: string | undefined): boolean {
  return !/^(write|append|mk|rm|unlink|remove|output|ensure|empty|close|createWrite|constants|threadId|isMainThread|parentPort|workerData)/.test(
    name ?? '',
  );
}
