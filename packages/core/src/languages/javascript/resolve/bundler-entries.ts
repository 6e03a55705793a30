import { posix } from 'node:path';
import { anyGlob } from '../../../globs/globs';
import type { Destination } from '../../../model/resolution';
import type { Workspace } from '../../../model/workspace';
import { memoise, once } from '../../../model/memoise';
import { probeWith, sourceExtensions } from './probe';
import { type Tree, within } from './tree';

const BUNDLER_CONFIG =
  /(^|\/)(tsup|tsdown|vite|rollup|rolldown|webpack|rspack|rslib|esbuild|build|bundle)(\.[\w-]+)*\.([cm]?[jt]s|json)$/;
const MANIFEST_FIELDS = ['scripts', 'tsup', 'tsdown', 'unbuild'];
/** A setting or a command that says what a build starts from. */
const NAMES_ENTRIES =
  /\b(entry|entries|entryPoints|input)\b|\b(tsup|tsdown|esbuild|rollup|rolldown|bun build)\s+[^"&\n]*\.[cm]?[jt]sx?\b/;
const WORD = /[\p{L}\d_@./*{},-]+/gu;
const NOT_AN_ENTRY = /(^|[/.-])(test|spec|setup|config)[./-]|\.d\.ts$/;
const sourceSettings = { extensions: sourceExtensions, mainFields: [] };

/** Whether a file may say which source a bundler builds into which output. */
export function isBundlerConfig(path: string): boolean {
  return BUNDLER_CONFIG.test(path);
}

/** What convention says of a file of build output. `stem` is its name in the output folder, without an extension. */
export interface Guess {
  readonly owner: string;
  readonly output: string;
  readonly stem: string;
  readonly source: string;
}

/**
 * A bundler can build any output from any source. Its config is code, which is searched as text. Gives what else the
 * output may come from: nothing if the config evidently agrees with the guess.
 */
export function otherSourcesFinder(tree: Tree, workspace: Workspace): (guess: Guess) => Destination[] {
  const configs = once(() => [...tree.snapshot.files.keys()].filter(isBundlerConfig));
  const settingsOf = memoise((owner: string): string => {
    const folders = [owner, ...['scripts', 'tools', 'config'].map((name) => within(owner, name))];
    const files = configs().filter((path) => folders.includes(posix.dirname(path)));
    const manifest = tree.json(within(owner, 'package.json'));
    const targets = Object.values(workspace.projects.find(({ root }) => root === owner)?.targets ?? {});
    const texts = [
      ...files.map((path) => tree.text(path) ?? ''),
      JSON.stringify(MANIFEST_FIELDS.map((field) => manifest?.[field])),
      ...targets.map(({ options: { command, commands, main, outputFileName } }) =>
        JSON.stringify([command, commands, outputFileName && { entry: main, outputFileName }]),
      ),
    ];
    return texts.filter((text) => NAMES_ENTRIES.test(text)).join('\n');
  });
  const sourceNamed = (owner: string, word: string): string | undefined => {
    // A word that ends in a slash is the start of a path that is put together.
    if (word.endsWith('/') || !/\/|\.[cm]?[jt]sx?$/.test(word)) return undefined;
    const paths = [posix.join(owner, word), posix.join('.', word)];
    const source = paths.map((path) => probeWith(tree, path, sourceSettings)).find(Boolean);
    const isOwn = source !== undefined && (owner === '.' || source.startsWith(`${owner}/`));
    return isOwn && sourceExtensions.includes(posix.extname(source)) ? source : undefined;
  };

  return ({ owner, output, stem, source }) => {
    const text = settingsOf(owner);
    if (text === '') return [];
    const words = (text.match(WORD) ?? []).map((word) => word.replace(/^[,{}]+|,+$/g, ''));
    const spellings = words.filter((word) => sourceNamed(owner, word) === source);
    const isEntry = spellings.length > 0 || words.some((word) => covers(owner, word, source));
    // The output is then built from a source that the text does not show for sure.
    if (!isEntry) return [{ kind: 'generated', path: output }];
    if (!isNamedElsewhere(text, stem, spellings)) return [];
    const others = words.flatMap((word) => sourceNamed(owner, word) ?? []);
    return [...new Set(others)]
      .filter(
        (path) =>
          path !== source && !NOT_AN_ENTRY.test(posix.relative(owner, path)) && !isBundlerConfig(path),
      )
      .map((path) => ({ kind: 'file', path }));
  };
}

function covers(owner: string, word: string, source: string): boolean {
  if (!/[*{]/.test(word) || !word.includes('/')) return false;
  return anyGlob([posix.join('.', word)])(posix.relative(owner, source));
}

/** Whether the text has the output's name as a key or a file name, other than right before the guessed source. */
function isNamedElsewhere(text: string, stem: string, spellings: readonly string[]): boolean {
  const pieces = text.split(/[\n;]|,\s*(?=['"]?[\w/-]+['"]?\s*:)|\s--/);
  return pieces.some((piece) => {
    const words = piece.match(/[\p{L}\d_@./-]+/gu) ?? [];
    const isStem = (word: string): boolean => `/${word.replace(/\.[cm]?js$/, '')}`.endsWith(`/${stem}`);
    return words.some(isStem) && !words.some((word) => spellings.includes(word));
  });
}
