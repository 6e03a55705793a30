import { codeOf } from '@nx-impact/core/languages/javascript/records/bodies';
import { openRunFootprints } from '@nx-impact/core/languages/javascript/records/footprints';
import type { Snapshot } from '@nx-impact/core/model/snapshot';
import type { TestTarget } from '@nx-impact/core/model/test-target';
import { selectTests } from '@nx-impact/core/select/select';
import { changesBetween } from '@nx-impact/core/snapshot/compare';
import { objectId } from '@nx-impact/core/snapshot/entries';
import { createRepository } from '../repository';
import { JEST_LIKE } from '../selection';
import { sketchProject, sketchWorkspace } from '../sketch';
import { execute } from './execute';
import type { Program, Results } from './generate';

export interface Miss {
  readonly before: Program;
  readonly after: Program;
  readonly test: string;
}

const { root } = createRepository({}, { borrowModules: false });
const project = { ...sketchProject('all'), root: '.' };
const workspace = sketchWorkspace(root, [project]);

export type Generator = (seed: number, edit?: number) => Program;
export type Executor = (programs: readonly Program[]) => Promise<Results[]> | Results[];

export async function executeEach(programs: readonly Program[]): Promise<Results[]> {
  const results = [];
  for (const program of programs) results.push(await execute(program));
  return results;
}

/**
 * Tries each edit of a seed's program, or each `stride`th, and its undoing. Counts pairs of an edit and a test that
 * ran before it.
 */
export async function searchProgram(
  seed: number,
  generate: Generator,
  executeAll: Executor = executeEach,
  stride = 1,
) {
  const found = { misses: [] as Miss[], affected: 0, unaffected: 0, skipped: 0 };
  const original = generate(seed);
  const sites = Array.from({ length: original.sites }, (_, site) => site);
  const edits = sites.filter((site) => (site + seed) % stride === 0).map((site) => generate(seed, site));
  const [originalResults, ...allResults] = await executeAll([original, ...edits]);
  for (const [edit, edited] of edits.entries()) {
    const editedResults = allResults[edit];
    for (const [before, after, results] of [
      [original, edited, originalResults],
      [edited, original, editedResults],
    ] as const) {
      const isObserved = results.some(
        (result, index) => result !== undefined && originalResults[index] !== editedResults[index],
      );
      // An edit that no test observes cannot be missed, so a few of those are enough to measure what is skipped.
      if (!isObserved && (edit % 4 > 0 || before !== original)) continue;
      const selected = await selectBetween(before, after);
      before.tests.forEach((test, index) => {
        if (results[index] === undefined) return;
        const isAffected = originalResults[index] !== editedResults[index];
        found[isAffected ? 'affected' : 'unaffected']++;
        if (selected.has(test)) return;
        if (isAffected) found.misses.push({ before, after, test });
        else found.skipped++;
      });
    }
  }
  return found;
}

/** Witnesses are left out, since one that happens to observe the edit would hide a miss. */
export async function selectBetween(before: Program, after: Program) {
  const [base, head] = [snapshotOf(before, 'base'), snapshotOf(after, undefined)];
  const suite = suiteOf(after);
  const target: TestTarget = {
    project: 'all',
    target: 'test',
    kind: 'narrowable',
    runner: 'jest',
    language: 'javascript',
    enforcesCoverage: false,
    suites: [suite],
  };
  const comparison = { base, head, changes: changesBetween(base, head) };
  const { tests } = await selectTests({ comparison, workspace, targets: [target] });
  return new Set(tests.filter(({ reason }) => reason.kind !== 'witness').map(({ file }) => file));
}

function suiteOf(program: Program) {
  const isVitest = program.runner === 'vitest';
  const modules = {
    ...JEST_LIKE,
    resolution: { ...JEST_LIKE.resolution, importsAreRequires: !isVitest },
    decoratorMetadata: !isVitest,
    nativeModules: program.native,
    keepsUnusedImports: program.native,
  };
  return {
    tests: program.tests,
    cwd: '.',
    configFiles: [],
    toolModules: [],
    setupFiles: [],
    packages: [],
    modules,
  };
}

/**
 * Gives the digests of the tests' footprints in any program, as the records of this one would be checked there. Those
 * are as cautious as can be: each test loaded all that it leads to, and ran every function.
 */
export async function footprintsAfter(recorded: Program): Promise<(program: Program) => Promise<string[]>> {
  const suite = suiteOf(recorded);
  const open = (program: Program) =>
    openRunFootprints({ workingTree: snapshotOf(program, undefined), workspace });
  const { programOf } = await open(recorded);
  const runs = [];
  for (const test of recorded.tests) {
    const { program, closure } = await programOf(suite, [test]);
    const bodiesIn = (file: string) => codeOf(program.module(file).facts).flatMap(({ bodies }) => bodies);
    const loaded = [...closure.keys()].filter((file) => program.module(file));
    runs.push(new Map(loaded.map((file) => [file, new Set(bodiesIn(file).map(({ id }) => id))])));
  }
  return async (program) => {
    const footprints = await open(program);
    const digests = [];
    for (const [index, file] of recorded.tests.entries()) {
      const { digest, contents } = await footprints.of({ file, suites: [suite] }, runs[index]);
      digests.push(JSON.stringify([digest, contents.map((path) => program.files[path])]));
    }
    return digests;
  };
}

/** In memory, because thousands of git repositories would take minutes. */
function snapshotOf({ files }: Program, commit: string | undefined): Snapshot {
  const entries = Object.entries(files).map(
    ([path, text]) => [path, { blob: objectId('sha1', text), mode: 'file' }] as const,
  );
  return {
    root,
    commit,
    files: new Map(entries),
    read: (path) => files[path],
    readAll: (paths) => new Map(paths.filter((path) => path in files).map((path) => [path, files[path]])),
  };
}

/** The files that the test may load, with the edited lines marked. */
export function describeMiss({ before, after, test }: Miss): string {
  const loaded = new Set([test]);
  for (const file of loaded) {
    for (const [name] of (before.files[file] + after.files[file]).matchAll(/(?<=['/])[a-z]+\d+(?=')/g)) {
      const paths = [`${name}.js`, `${name}.ts`, `__mocks__/${name}.ts`];
      for (const path of paths) if (path in before.files) loaded.add(path);
    }
  }
  const listings = [...loaded].map((file) => {
    const [old, now] = [before.files[file].split('\n'), after.files[file].split('\n')];
    const lines = old.map((line, index) => (line === now[index] || now.includes(line) ? '  ' : '- ') + line);
    const added = now.flatMap((line, index) => (old.includes(line) ? [] : `+ ${line} // line ${index + 1}`));
    const isReordered = old.join() !== now.join() && old.length === now.length && added.length === 0;
    return [`// ${file}`, ...lines, ...(isReordered ? now.map((line) => `+ ${line}`) : added)].join('\n');
  });
  return [`${test} was skipped${after.native ? ', under native modules' : ''}`, ...listings].join('\n');
}
