import fs from 'node:fs';
import { callerOf, isOwnPath } from './callers';
import { withLog, type Log } from './log';
import { absolute, basename, fileURLToPath, kindOfPath } from './originals';
import { wrap } from './wrap';

type Use = 'read' | 'probe' | 'list';
/** Gets the first argument as a path, and the others as they are. */
type Hook = (log: Log, path: string, rest: unknown[]) => void;

export const MODULE_FILE = /\.[cm]?[jt]sx?$/;

const read: Hook = (log, path) => noteUse(log, 'read', path);
const probe: Hook = (log, path) => noteUse(log, 'probe', path);
const list: Hook = (log, path, [options]) =>
  noteUse(log, 'list', optionOf(options, 'recursive') ? `${path}/**` : path);

const open: Hook = (log, path, [flags = 'r']) => {
  const truncates = typeof flags === 'number' ? flags & fs.constants.O_TRUNC : /^w/.test(String(flags));
  const onlyWrites = typeof flags === 'number' ? flags & fs.constants.O_WRONLY : /^as?$/.test(String(flags));
  if (truncates) log.note('write', path);
  else if (!onlyWrites && kindOfPath(path) === 'file') noteUse(log, 'read', path);
  else create(log, path, []);
};

const write: Hook = (log, path, [, options]) => open(log, path, [optionOf(options, 'flag') ?? 'w']);

/** A path that is made only if it is missing may bring along what an earlier run left. */
const create: Hook = (log, path) => {
  if (kindOfPath(path) === 'absent') log.note('write', path, { found: 'absent' });
};

/** The copy has the content of the original, under a name whose reads are passed over. */
const copy: Hook = (log, path, [destination]) => {
  const isFolder = kindOfPath(path) === 'folder';
  if (isFolder) noteUse(log, 'list', `${path}/**`);
  for (const file of isFolder ? filesBelow(path) : [path]) noteUse(log, 'read', file);
  const target = pathOf(destination);
  if (target) (isFolder ? create : open)(log, target, ['w']);
};

const HOOKS: Readonly<Record<string, Hook>> = {
  ...{ readFile: read, createReadStream: read, openAsBlob: read, readlink: read },
  ...{ exists: probe, access: probe, stat: probe, lstat: probe, realpath: probe },
  ...{ unlink: probe, rm: probe, chmod: probe, truncate: probe, rmdir: list, readdir: list, opendir: list },
  ...{ copyFile: copy, cp: copy, rename: copy, link: copy },
  ...{ writeFile: write, mkdir: create, appendFile: create },
  open: (log, path, [flags]) => {
    const given = typeof flags === 'function' ? undefined : (flags ?? undefined);
    const onlyReads = given === undefined || given === 0 || /^rs?\+?$/.test(String(given));
    (onlyReads ? read : open)(log, path, [given]);
  },
};

export function watchFiles(): void {
  for (const [name, hook] of Object.entries(HOOKS)) {
    before(name, (log, [first, ...rest]) => {
      const path = pathOf(first);
      if (path) hook(log, path, rest);
    });
  }
  // What is reached through a link is noted under the link's name, and the link may be gone by the end.
  before('symlink', (log, [target, link]) => {
    const from = pathOf(link);
    if (from) log.note('link', from, { found: absolute(from, '..', String(target)) });
  });
  watchTemporaryFolders();
  before('glob', (log, [patterns, options]) => {
    const cwd = pathOf(optionOf(options, 'cwd')) ?? absolute();
    for (const pattern of [patterns].flat()) {
      const folder = String(pattern).replace(/[^/]*([*?[{(].*)?$/s, '');
      noteUse(log, 'list', `${absolute(cwd, folder)}/**`);
    }
  });
  wrap(process, 'loadEnvFile', (call, args) => {
    withLog((log) => noteUse(log, 'read', pathOf(args[0] ?? '.env') ?? ''));
    return call(...args);
  });
}

/** Only the result tells the name of such a folder. */
function watchTemporaryFolders(): void {
  const made = (folder: unknown) => (
    withLog((log) => folder && log.note('write', absolute(`${folder}`))),
    folder
  );
  wrap(fs, 'mkdtempSync', (call, args) => made(call(...args)));
  wrap(fs.promises, 'mkdtemp', (call, args) => call(...args).then(made));
  wrap(fs, 'mkdtemp', (call, args) => {
    const done = args.at(-1);
    if (typeof done !== 'function') return call(...args);
    return call(...args.slice(0, -1), (...result: unknown[]) => (made(result[1]), done(...result)));
  });
}

function before(name: string, hook: (log: Log, args: unknown[]) => void): void {
  const owners: [object, string][] = [
    [fs, name],
    [fs, `${name}Sync`],
    [fs.promises, name],
  ];
  // Each form of `realpath` has a second one as a property.
  if (name === 'realpath') owners.push([fs.realpath, 'native'], [fs.realpathSync, 'native']);
  for (const [owner, method] of owners) {
    wrap(owner, method, (call, args) => {
      withLog((log) => hook(log, args));
      return call(...args);
    });
  }
}

export function noteUse(log: Log, use: Use, path: string): void {
  if ((use !== 'read' && log.options.wantsOnlyReads) || log.repeats(use, path)) return;
  // A stack trace is slow, and the runner's own packages do no harm in a record.
  const isOwn = isOwnPath(log.session.root, path);
  const caller = isOwn ? callerOf(log) : 'test';
  if (caller === 'runner' && use === 'read' && log.options.isModelled?.(path)) return;
  if (caller === 'test') log.note(use, path, use === 'probe' ? { found: kindOfPath(path) } : undefined);
  else if (use !== 'read') return;
  else if (caller === 'node') log.note('load', path);
  else if (caller === 'checker' && !/^[tj]sconfig.*\.json$/.test(basename(path))) return;
  // The static graph knows how modules resolve, and which of them the compiler looks into.
  else if (!MODULE_FILE.test(path) && basename(path) !== 'package.json') log.note('read', path);
}

/** A descriptor is no path: it was noted when it was opened. */
function pathOf(given: unknown): string | undefined {
  if (typeof given === 'string' || Buffer.isBuffer(given)) return absolute(given.toString());
  // A URL may come from a sandbox, or from jsdom.
  const href = optionOf(given, 'href');
  return typeof href === 'string' && href.startsWith('file:') ? absolute(fileURLToPath(href)) : undefined;
}

function optionOf(options: unknown, name: string): unknown {
  return typeof options === 'object' && options ? Reflect.get(options, name) : undefined;
}

const { readdirSync } = fs;

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = absolute(folder, entry.name);
    return entry.isDirectory() ? filesBelow(path) : [path];
  });
}
