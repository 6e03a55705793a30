import { posix } from 'node:path';
import { languageOf } from '../languages/registry';
import type { Snapshot } from '../model/snapshot';
import type { Target, Workspace } from '../model/workspace';
import { matcher } from '../globs/globs';
import { valueAt } from '../select/json-changes';

/** What a command runs and names, as far as the workspace's files tell. */
export interface Script {
  /** Its text, and that of the manifests' scripts and Nx's targets that it starts. */
  readonly commands: readonly string[];
  /** The files that it runs or is configured by, and all that they import. */
  readonly files: ReadonlySet<string>;
  /** The words of its commands, and the strings in its files. */
  readonly words: ReadonlySet<string>;
  /** The folders that a relative path among those may start from. */
  readonly folders: ReadonlySet<string>;
}

const WORD = /[^\s'"`=,;&|<>()[\]\\]+/g;
const STRING = /(?<=['"`])[^\s'"`]+(?=['"`])/g;
const RELATIVE_IMPORT = /(\bfrom |\bimport |\brequire\()['"]\.[^'"]*['"]/g;
const STARTS_SCRIPTS = /\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|concurrently)\b/;
/** Files whose text may name further files. Any other is data. */
const INSTRUCTIONS = /(\.(sh|bash|ya?ml|toml)|rc|config\.json|(^|\/)[^./]+)$/;
const SPELLINGS = ['', '.ts', '.js', '.mjs', '.cjs', '.mts', '.cts', '/index.ts', '/index.js'];

/** All the text by which a target says what to run. */
export function commandOf({ script, options, configurations }: Target): string {
  const strings = (value: unknown): string[] =>
    typeof value === 'object' && value
      ? Object.values(value).flatMap(strings)
      : typeof value === 'string'
        ? [value]
        : [];
  // The options of a manifest's script hold only its name.
  return (script === undefined ? strings([options, configurations]) : [script]).join('\n');
}

export function moduleAt({ files }: Snapshot, path: string): string | undefined {
  return SPELLINGS.map((ending) => path + ending).find((each) => files.has(each));
}

/** Follows a command, which starts in `folder` or at the workspace root, into the files that it runs. */
export async function readCommand(
  snapshot: Snapshot,
  workspace: Workspace,
  command: string,
  folder: string,
  follows: (file: string) => boolean = () => true,
): Promise<Script> {
  const folders = new Set([folder, '.']);
  const commands = new Set([command]);
  for (const text of commands) {
    for (const started of startedBy(text, folders, snapshot, workspace)) commands.add(started);
  }
  const words = [...commands].flatMap((text) => text.match(WORD) ?? []);
  const named = words.flatMap((word) =>
    [...folders].flatMap((start) => moduleAt(snapshot, posix.join(start, word)) ?? []),
  );
  const entries = [...named, ...configsOfTools(words, folders, snapshot)].filter(follows);
  const modules = await readModules(snapshot, workspace, entries);
  return {
    commands: [...commands],
    files: modules.files,
    words: new Set([...words, ...modules.words]),
    folders: new Set([...folders, ...modules.folders]),
  };
}

/** Follows modules into all that they import, and shell scripts and configs into the files that they name. */
export async function readModules(
  snapshot: Snapshot,
  workspace: Workspace,
  entries: readonly string[],
): Promise<Script> {
  const files = new Set<string>();
  const words = new Set<string>();
  for (let level = new Set(entries); level.size > 0;) {
    const next: string[] = [];
    for (const file of level) {
      files.add(file);
      const isCode = languageOf(file) !== undefined;
      if (!isCode && !INSTRUCTIONS.test(file)) continue;
      const text = snapshot.read(file) ?? '';
      const found = isCode ? stringsIn(text) : (text.match(WORD) ?? []);
      for (const word of found) words.add(word);
      const paths = found.filter(
        (word) => /\.(sh|[cm]?[jt]s|py)$/.test(word) && (!isCode || word.includes('/')),
      );
      next.push(...paths.flatMap((path) => [posix.normalize(path), posix.join(file, '..', path)]));
    }
    for (const language of new Set([...level].map(languageOf))) {
      const own = [...level].filter((file) => languageOf(file) === language);
      for (const [, imported] of (await language?.importsOf?.(snapshot, workspace, own)) ?? [])
        next.push(imported);
    }
    level = new Set(next.filter((file) => snapshot.files.has(file) && !files.has(file)));
  }
  return {
    commands: [],
    files,
    words,
    folders: new Set(['.', ...[...files].map((file) => posix.dirname(file))]),
  };
}

/** Whether a script names a path: the file itself, a folder above it, or a glob that matches it. */
export function namedBy({ words, folders }: Script): (path: string) => boolean {
  const globs = [...words].flatMap((word) => {
    // What precedes a placeholder may be any folder, and what follows it any file.
    const path = word.replace(/^\$?\{[^},]*\}\/|^\$\w+\//, '').replace(/\$\{.*/, '*');
    const tail = path.replace(/^(\.{0,2}\/)+/, '');
    if (!/^[\p{L}\p{N}_@./*{},-]+$/u.test(tail) || !/[\p{L}\p{N}]/u.test(tail)) return [];
    const isFileName = /^[^/*]+\.\w+$/.test(tail);
    return isFileName ? [...folders].map((folder) => posix.join(folder, path)) : [`**/${tail}`];
  });
  return matcher(globs);
}

function stringsIn(code: string): string[] {
  const text = code.replace(RELATIVE_IMPORT, '');
  // The arguments of `join` make one path.
  const joined = text.replace(/['"`],\s*['"`]/g, '/');
  const commands = text.match(/(?<=\b(?:exec|spawn)\w*\(['"`])[^'"`]+/g) ?? [];
  return [
    ...(text.match(STRING) ?? []),
    ...(joined.match(STRING) ?? []),
    ...commands.flatMap((each) => each.match(WORD) ?? []),
  ];
}

/** The manifests' scripts and Nx's targets that a command starts. It adds their folders to `folders`. */
function startedBy(
  command: string,
  folders: Set<string>,
  snapshot: Snapshot,
  { projects }: Workspace,
): string[] {
  const words = new Set(command.match(WORD));
  const started: string[] = [];
  for (const word of /\b(cd|cwd|dir|prefix|C)\b/.test(command) || command.includes('\n') ? words : []) {
    if (snapshot.files.has(posix.join(word, 'package.json'))) folders.add(posix.normalize(word));
  }
  for (const folder of STARTS_SCRIPTS.test(command) ? folders : []) {
    const scripts = Object.entries(valueAt(snapshot, posix.join(folder, 'package.json'), ['scripts']) ?? {});
    const isStarted = matcher([...words].filter((word) => /^\w[\w:*-]*$/.test(word)));
    for (const [name, text] of scripts)
      if (isStarted(name.replace(/^(pre|post)/, '')) || isStarted(name)) started.push(String(text));
  }
  for (const { name: project, root, targets } of words.has('nx') ? projects : []) {
    for (const [name, target] of Object.entries(targets)) {
      const isRun =
        words.has(`${project}:${name}`) || (words.has(name) && (words.has(project) || words.has('run-many')));
      if (!isRun) continue;
      folders.add(root);
      started.push(commandOf(target));
    }
  }
  return started;
}

/** A tool finds its config by name, as `graphql-codegen` finds `codegen.yml`. */
function configsOfTools(
  words: readonly string[],
  folders: ReadonlySet<string>,
  { files }: Snapshot,
): string[] {
  const tools = new Set(
    words.filter((word) => /^[\w-]+$/.test(word)).flatMap((word) => [word, ...word.split('-')]),
  );
  const endings = ['ts', 'js', 'mjs', 'cjs', 'mts', 'cts', 'json', 'yml', 'yaml'];
  // These are Nx's and the package manager's own files, and no tool's config.
  for (const name of ['', 'nx', 'package', 'project']) tools.delete(name);
  const names = [...tools].flatMap((tool) => [
    `.${tool}rc`,
    ...endings.flatMap((ending) => [`${tool}.${ending}`, `${tool}.config.${ending}`, `.${tool}rc.${ending}`]),
  ]);
  return [...folders]
    .flatMap((folder) => names.map((name) => posix.join(folder, name)))
    .filter((path) => files.has(path));
}
