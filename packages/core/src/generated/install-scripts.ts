import { posix } from 'node:path';
import type { Difference } from '../model/packages';
import type { Snapshot } from '../model/snapshot';
import { isData } from '../select/file-kinds';
import { valueAt } from '../select/json-changes';
import {
  type GeneratorRequest,
  packageAt,
  packagePathsIn,
  type Regeneration,
  strayPackages,
  upgradeOf,
} from './generator';
import { namedBy, readCommand, type Script } from './script';

/** The scripts that run on each install, and those that are named as generators, which a pipeline runs after it. */
const SCRIPT_NAME =
  '(?:pre|post)?(?:install|prepare)|(?:[\\w:-]*[:-])?(?:gen|generate|codegen)(?:[:-][\\w:-]*)?';
const IS_GENERATOR = new RegExp(`^(${SCRIPT_NAME})$`);
const HAS_GENERATOR = new RegExp(`"(${SCRIPT_NAME})"\\s*:`);
/** These write no code, or are understood better elsewhere. */
const KNOWN_COMMAND =
  /^((npx|pnpm|yarn|bunx?|exec|-y) )*(husky|lefthook|simple-git-hooks|is-ci|only-allow|patch-package|playwright|cypress|prisma|git|true|exit)\b/;
/** These only lead to another command, which is judged in their place. */
const DETOUR = /^(cd \S+|(npm|pnpm|yarn|bun) run \S+|(pnpm|yarn) \S+:\S+)$/;
/** A tool that is told to generate may write into its own packages, as in `zenstack generate`. */
const GENERATING_TOOL = /([\w-]+) (?:generate|codegen|gen|sync|prepare)\b/g;
const NOT_A_TOOL = /^(run|nx|npm|pnpm|yarn|bun|node|-.*)$/;

/** What the manifests' scripts generate differently. */
export async function installScriptRegenerations(request: GeneratorRequest): Promise<Regeneration[]> {
  const { head, changes } = request.comparison;
  const changed = new Set(changes.map(({ path }) => path));
  const paths = [...head.files.keys()].filter(
    (path) => path === 'package.json' || path.endsWith('/package.json'),
  );
  const manifests = [...head.readAll(paths)].filter(
    ([path, text]) => changed.has(path) || HAS_GENERATOR.test(text),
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
  const steps = [...script.commands, ...earlier.commands].flatMap(stepsOf);
  if (steps.every((step) => KNOWN_COMMAND.test(step) || DETOUR.test(step))) return undefined;

  const isNamed = namedBy(script);
  const isRead = (path: string): boolean =>
    script.files.has(path) || (isNamed(path) && !path.endsWith('package.json'));
  const isEdited =
    changed.has(manifest) && (base === head || script.commands.join() !== earlier.commands.join());
  const candidates = [...changed].filter((path) => !locked.explained.has(path));
  const used = isEdited ? manifest : candidates.find(isRead);
  const file = used ?? candidates.find(isData);
  const note = `changed, and a script in ${manifest} may generate code from it`;
  const cause: Difference | undefined = file ? { file, note } : upgradeOf(script, folder, locked);
  if (!cause) return undefined;

  const words = [...script.words, ...earlier.words];
  const commands = steps.filter((step) => !KNOWN_COMMAND.test(step)).join('\n');
  const packagePaths = packagePathsIn(words, commands);
  const named = packagePaths.flatMap((path) => packageAt(path) ?? []);
  const tools = Array.from(commands.matchAll(GENERATING_TOOL), ([, tool = '']) => tool).filter(
    (tool) => !NOT_A_TOOL.test(tool),
  );
  const ofTools = tools.flatMap((tool) => [tool, `@${tool}`, `.${tool}`, `${tool}-client`]);
  const paths = words
    .filter((word) => /^[\w.][^:*$]*$/.test(word) && !word.includes('node_modules'))
    .flatMap((word) => [...script.folders].map((start) => posix.join(start, word).replace(/\/$/, '')))
    .filter((path) => !path.startsWith('..') && path !== '.');
  return {
    cause,
    isDoubt: file !== used,
    packages: [...named, ...ofTools, ...strayPackages(head, [folder])],
    paths,
    packagePaths,
  };
}

function installCommand(snapshot: Snapshot, manifest: string): string {
  const scripts = Object.entries(valueAt(snapshot, manifest, ['scripts']) ?? {});
  const steps = scripts.flatMap(([name, command]) =>
    IS_GENERATOR.test(name) ? stepsOf(String(command)) : [],
  );
  return steps.filter((step) => !KNOWN_COMMAND.test(step)).join('; ');
}

function stepsOf(command: string): string[] {
  const steps = command.split(/&&|\|\||;/).map((step) => step.trim());
  return steps.filter((step) => step !== '');
}
