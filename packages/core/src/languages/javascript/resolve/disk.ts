import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NapiResolveOptions, ResolverFactory } from 'oxc-resolver';
import { digestOf } from '../../../model/digest';
import { memoise, once } from '../../../model/memoise';
import { sourceExtensions } from './probe';
import { fromRoot } from './tree';

/** What no revision holds, and so is the same for all: installed packages and ignored files. */
export interface Disk {
  /** The real folder of the package that code in `folder` gets by this name. It may lie outside the workspace. */
  installed(folder: string, name: string): string | undefined;
  /** The real file that a specifier names from `folder`. */
  find(folder: string, specifier: string, conditions?: readonly string[]): string | undefined;
  /** The same as `find`, but left out of the journal, for the many files inside installed packages. */
  locate(folder: string, specifier: string, conditions: readonly string[]): string | undefined;
  text(path: string): string | undefined;
  /** All that has been asked so far, with a digest of the answers. */
  journal(): Journal;
  /** Whether the disk still gives the answers that it gave then. */
  confirms(journal: Journal): boolean;
}

type Question = readonly ['installed' | 'find' | 'text', ...string[]];

export interface Journal {
  readonly questions: readonly string[];
  readonly digest: string;
}

export function openDisk(root: string): Disk {
  const common: NapiResolveOptions = { nodePath: false, extensions: [...sourceExtensions, '.json', '.node'] };
  const first = once(() => {
    const oxc = require('oxc-resolver') as { ResolverFactory: typeof ResolverFactory };
    // Most packages do not export their manifest.
    return new oxc.ResolverFactory({ ...common, exportsFields: [] });
  });
  const withConditions = memoise((names: string) =>
    first().cloneWithOptions({ ...common, conditionNames: names.split('\n') }),
  );
  const resolve = (resolver: ResolverFactory, folder: string, specifier: string) => {
    const { path } = resolver.sync(join(root, folder), specifier);
    return path === undefined ? undefined : fromRoot(root, path);
  };
  const look = ([kind, path = '', name = '', ...conditions]: Question): string | undefined => {
    if (kind === 'text')
      return existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined;
    if (kind === 'find') return resolve(withConditions(conditions.join('\n')), path, name);
    const manifest = resolve(first(), path, `${name}/package.json`);
    return manifest && (manifest.slice(0, -'/package.json'.length) || '.');
  };

  const asked: string[] = [];
  const answerTo = memoise((question: string) => {
    asked.push(question);
    return look(JSON.parse(question) as Question);
  });
  const ask = (...question: Question) => answerTo(JSON.stringify(question));
  const digestOfAnswers = (questions: readonly string[]): string => digestOf(questions.map(answerTo));
  return {
    installed: (folder, name) => ask('installed', folder, name),
    find: (folder, specifier, conditions = []) => ask('find', folder, specifier, ...conditions),
    locate: (folder, specifier, conditions) => look(['find', folder, specifier, ...conditions]),
    text: (path) => ask('text', path),
    journal: () => ({ questions: [...asked], digest: digestOfAnswers(asked) }),
    confirms: ({ questions, digest }) => digestOfAnswers(questions) === digest,
  };
}
