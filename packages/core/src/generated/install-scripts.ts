import { posix } from 'node:path';
import { languageOf } from '../languages/registry';
import type { Difference } from '../model/packages';
import type { Snapshot } from '../model/snapshot';
import { isData } from '../select/file-kinds';
import { valueAt } from '../select/json-changes';
import { type GeneratorRequest, packageAt, type Regeneration, strayPackages, upgradeOf } from './generator';
import { namedBy, readCommand, type Script } from './script';

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'preprepare', 'prepare', 'postprepare'];
const HAS_INSTALL_SCRIPT = new RegExp(`"(${INSTALL_SCRIPTS.join('|')})"\\s*:`);
/** These write no code, or are understood better elsewhere. */
const KNOWN_COMMAND =
  /^((npx|pnpm|yarn|bunx?|exec|-y) )*(husky|lefthook|simple-git-hooks|is-ci|only-allow|patch-package|playwright|cypress|prisma|git|true|exit)\b/;
/** A tool that is told to generate may write into its own packages, as in `zenstack generate`. */
const GENERATING_TOOL = /([\w-]+) (?:generate|codegen|gen|sync|prepare)\b/g;
const NOT_A_TOOL = /^(run|nx|npm|pnpm|yarn|bun|node|-.*)$/;

/** What the scripts that run on each install generate differently. */
export async function installScriptRegenerations(request: GeneratorRequest): Promise<Regeneration[]> {
  const { head, changes } = request.comparison;
  const changed = new Set(changes.map(({ path }) => path));
  const paths = [...head.files.keys()].filter(
    (path) => path === 'package.json' || path.endsWith('/package.json'),
  );
  const manifests = [...head.readAll(paths)].filter(
    ([path, text]) => changed.has(path) || HAS_INSTALL_SCRIPT.test(text),
  );
  const regenerations: Regeneration[] = [];
  for (const [manifest] of manifests) {
    const regeneration = await regenerationBy(manifest, changed, request);
    if (regeneration) regenerations.push(regeneration);
  }
  return regenerations;
}

async function regenerationBy(
  manifest: string,
  changed: ReadonlySet<string>,
  { comparison, workspace, locked }: GeneratorRequest,
): Promise<Regeneration | undefined> {
  const { base, head } = comparison;
  const folder = posix.dirname(manifest);
  const read = async (snapshot: Snapshot): Promise<Script> =>
    readCommand(snapshot, workspace, installCommand(snapshot, manifest), folder);
  const script = await read(head);
  const earlier = changed.has(manifest) ? await read(base) : script;
  if (script.words.size === 0 && earlier.words.size === 0) return undefined;

  const isNamed = namedBy(script);
  const isRead = (path: string): boolean =>
    script.files.has(path) ||
    (languageOf(path) ? isNamed(path) : isData(path) || (isNamed(path) && !path.endsWith('package.json')));
  const isEdited =
    changed.has(manifest) && (base === head || script.commands.join() !== earlier.commands.join());
  const file = isEdited ? manifest : [...changed].find((path) => !locked.explained.has(path) && isRead(path));
  const note = `changed, and an install script in ${manifest} may generate code from it`;
  const cause: Difference | undefined = file ? { file, note } : upgradeOf(script, folder, locked);
  if (!cause) return undefined;

  const words = [...script.words, ...earlier.words];
  const commands = [...script.commands, ...earlier.commands].join('\n');
  // `node node_modules/tool/cli.js` runs a package, and does not write it.
  const isRun = (word: string): boolean => commands.includes(`node ${word}`);
  const named = words.filter((word) => !isRun(word)).flatMap((word) => packageAt(word) ?? []);
  const tools = Array.from(commands.matchAll(GENERATING_TOOL), ([, tool = '']) => tool).filter(
    (tool) => !NOT_A_TOOL.test(tool),
  );
  const ofTools = tools.flatMap((tool) => [tool, `@${tool}`, `.${tool}`, `${tool}-client`]);
  const paths = words
    .filter((word) => /^[\w.][^:*$]*$/.test(word) && !word.includes('node_modules'))
    .flatMap((word) => [...script.folders].map((start) => posix.join(start, word).replace(/\/$/, '')))
    .filter((path) => !path.startsWith('..') && path !== '.');
  return { cause, packages: [...named, ...ofTools, ...strayPackages(head, [folder])], paths };
}

function installCommand(snapshot: Snapshot, manifest: string): string {
  const scripts = valueAt(snapshot, manifest, ['scripts']) ?? {};
  const commands = INSTALL_SCRIPTS.flatMap((name) => String(scripts[name] ?? '').split(/&&|\|\||;/));
  return commands
    .map((command) => command.trim())
    .filter((command) => command !== '' && !KNOWN_COMMAND.test(command))
    .join('; ');
}
