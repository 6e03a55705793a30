import type { Definition, Literals, Survey } from './model';
import type { Reach } from './reach';

/** What can be asked about one revision. */
export interface Revision {
  readonly reach: Reach;
  /** Undefined for a file that is no code, or that does not parse. */
  surveyOf(file: string): Promise<Survey | undefined>;
  effectOfLibrary(importer: string, specifier: string): string | undefined;
}

/** Literals come from so many of the nearest definitions. */
const NEAREST = 12;
const MAX_LITERALS = 60;
const LONGEST_LITERAL = 200;
const SYMBOL = /^(.*?\.\w+)#(.*)$/s;

/** The first thing that these symbols, or any that they use, may do to the world outside the process. */
export async function effectOf(ids: readonly string[], revision: Revision): Promise<string | undefined> {
  for await (const [file, { name, effect, imports = [] }] of definitionsUsedBy(ids, revision)) {
    const installed = imports.filter((specifier) => !revision.reach.isOwnImport(file, specifier));
    const found =
      effect ?? installed.map((specifier) => revision.effectOfLibrary(file, specifier)).find(Boolean);
    if (found) return `${`${file}#${name}` === ids[0] ? 'it' : name} ${found}`;
  }
  return undefined;
}

/** What these symbols, or any that they use, take from outside the workspace's code. */
export async function outsideOf(
  ids: readonly string[],
  revision: Revision,
): Promise<{ packages: string[]; mayReadSecrets: boolean }> {
  const packages = new Set<string>();
  let mayReadSecrets = false;
  for await (const [file, { imports = [], readsOutside = false }] of definitionsUsedBy(ids, revision)) {
    for (const specifier of imports)
      if (!revision.reach.isOwnImport(file, specifier)) packages.add(specifier);
    mayReadSecrets ||= readsOutside;
  }
  return { packages: [...packages], mayReadSecrets };
}

/**
 * All that a call of what these symbols return may run. That includes the members of each class and object that they
 * use, though no code of theirs names those. Undefined if it is not known.
 */
export async function reachOfResults(
  ids: readonly string[],
  revision: Revision,
): Promise<string[] | undefined> {
  const reached = new Set(ids);
  for (const id of reached) {
    if (revision.reach.takesModule(id)) return undefined;
    const [, file = '', name] = SYMBOL.exec(id) ?? [];
    const definitions = (await revision.surveyOf(file))?.definitions ?? [];
    for (const each of definitions) {
      if (each.name.startsWith(`${name}.`)) reached.add(`${file}#${each.name}`);
      if (each.name === name) for (const used of each.uses) reached.add(`${file}#${used}`);
    }
    for (const used of revision.reach.usedBy(id)) reached.add(used);
  }
  return [...reached];
}

/** The literals of a function, and then those of the constants and functions that it uses. */
export async function literalsNear(id: string, revision: Revision): Promise<Literals[]> {
  const found: Literals[] = [];
  for await (const [, { literals }] of definitionsUsedBy([id], revision))
    if (found.push(literals) >= NEAREST) break;
  return found;
}

export function joinLiterals(all: readonly Literals[]): Literals {
  const joined = <Item>(lists: (readonly Item[])[]) =>
    [...new Set(lists.flat())]
      .filter((item) => String(item).length <= LONGEST_LITERAL)
      .slice(0, MAX_LITERALS);
  return {
    numbers: joined(all.map(({ numbers }) => numbers)),
    strings: joined(all.map(({ strings }) => strings)),
    patterns: joined(all.map(({ patterns }) => patterns)),
  };
}

/** The graph leads from file to file. Within a file the names are followed too, since the graph has no node for some. */
async function* definitionsUsedBy(
  ids: readonly string[],
  { reach, surveyOf }: Revision,
): AsyncGenerator<[string, Definition]> {
  const reached = new Set(ids);
  for (const id of reached) {
    const [, file = '', name] = SYMBOL.exec(id) ?? [];
    const definition = (await surveyOf(file))?.definitions.find((each) => each.name === name);
    if (definition) yield [file, definition];
    for (const used of definition?.uses ?? []) reached.add(`${file}#${used}`);
    for (const used of reach.usedBy(id)) reached.add(used);
  }
}
