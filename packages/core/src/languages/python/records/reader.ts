// A Python record prunes only the bodies that did not run. Any other edit to a loaded module voids it, and leaves the
// test to the static model. So does an edit to data nearby, which a compiled extension may read unseen.
import { posix } from 'node:path';
import { loadFacts } from '../../../facts/load';
import { digestOf, shortened } from '../../../model/digest';
import { memoise, once } from '../../../model/memoise';
import {
  blobIn,
  type CodeFile,
  type CodeReader,
  type CodeReaderRequest,
  type IdleTest,
  type RecordedTest,
} from '../../../model/recorded-code';
import type { Snapshot } from '../../../model/snapshot';
import type { Project } from '../../../model/workspace';
import { ProjectGraph } from '../../../select/project-graph';
import { PYTHON_PLATFORM } from '../../../trace/prints';
import type { Behaviour } from '../select/behaviour';
import type { Bodies } from './bodies';

/** Starts the id of a function that ran for all test files alike, as at an import. */
const SHARED = '*';
const TEST_MODULE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

export function openCodeReader({ workingTree, workspace }: CodeReaderRequest): CodeReader {
  const projects = new ProjectGraph(workspace.projects);
  const wordsIn = memoise((path: string) => new Set(workingTree.read(path)?.match(/\w+/g)));

  /** pytest may refuse to collect two test modules of one name, though each passes alone. */
  const sharedNames = once(() => {
    const [seen, shared] = [new Set<string>(), new Set<string>()];
    for (const path of workingTree.files.keys())
      if (path.endsWith('.py')) (seen.has(moduleName(path)) ? shared : seen).add(moduleName(path));
    return shared;
  });

  const layoutAround = memoise((project: Project | undefined): string => {
    const isNear = (path: string): boolean =>
      (projects.projectOf(path)?.root ?? '.') === '.' ||
      (project !== undefined && projects.reaches(project, path));
    const entries = Array.from(workingTree.files, ([path, { blob }]) => {
      if (!path.endsWith('.py')) return isNear(path) ? `${path} ${blob}` : [];
      return TEST_MODULE.test(path) && !sharedNames().has(moduleName(path)) ? [] : path;
    });
    return shortened(digestOf(entries.flat().sort()));
  });

  /** pytest imports every test module before it runs one. Another counts only if a module that does count names it. */
  function neededBy(
    { file, suites }: RecordedTest,
    loaded: readonly string[],
    own: ReadonlyMap<string, unknown>,
  ) {
    const others = new Set(suites.flatMap(({ tests }) => tests));
    const needed = new Set(loaded.filter((path) => path === file || own.has(path) || !others.has(path)));
    const rest = loaded.filter((path) => !needed.has(path));
    for (const path of needed)
      for (const other of rest) if (wordsIn(path).has(posix.basename(other, '.py'))) needed.add(other);
    return [...needed].sort();
  }

  return {
    platform: async () => PYTHON_PLATFORM,
    ambient: async () => ({ values: '', types: '' }),

    async seal(test, { loaded, own }) {
      const paths = neededBy(test, [...loaded.keys()], own);
      const bodiesOf = await bodiesIn(workingTree, paths);
      const files = paths.map((path): CodeFile => {
        const bodies = bodiesOf(path);
        const ran = (bodies?.functions ?? []).flatMap(([, line, endLine], index) => {
          const hasRun = (isIdle: IdleTest | undefined): boolean =>
            isIdle?.([line, 1, endLine, 1], false) === false;
          return hasRun(own.get(path)) ? `${index}` : hasRun(loaded.get(path)) ? `${SHARED}${index}` : [];
        });
        return [
          path,
          blobIn(workingTree, path),
          'loaded',
          ran,
          bodies ? printOfRun(bodies, ran) : '',
          bodies?.shape ?? '',
        ];
      });
      return {
        code: { files, layout: layoutAround(projects.projectOf(test.file)), footprint: '' },
        contents: [test.file],
        imported: new Set(paths),
        packages: [],
        generated: [],
        mentions: new Set(paths.flatMap((path) => [...wordsIn(path)])),
      };
    },

    async differenceFrom(test, code) {
      if (code.layout !== layoutAround(projects.projectOf(test.file)))
        return 'a module has come or gone, or data near it has changed';
      const edited = code.editedIn(workingTree);
      const bodiesOf = await bodiesIn(
        workingTree,
        edited.map(([path]) => path),
      );
      for (const [path, , , ran, ranPrint, shape] of edited) {
        const bodies = bodiesOf(path);
        if (bodies?.shape !== shape) return `${path} has changed outside its functions`;
        if (printOfRun(bodies, ran) !== ranPrint) return `a function that it ran in ${path} has changed`;
      }
      return undefined;
    },

    async linesThatRan([path, , , ran]) {
      const functions = (await bodiesIn(workingTree, [path]))(path)?.functions ?? [];
      return ran.flatMap((id) => functions[Number(id.replace(SHARED, ''))]?.[2] ?? []);
    },

    async changeSeenBy([path, , , ran, , shape], { base, head }) {
      const [before, after] = [(await bodiesIn(base, [path]))(path), (await bodiesIn(head, [path]))(path)];
      // The ids are places in a list, which mean nothing in a module of another shape.
      if (before?.shape !== shape || after?.shape !== shape) return undefined;
      const [name] =
        after.functions.find(
          ([, , , print], index) => ran.includes(`${index}`) && before.functions[index]?.[3] !== print,
        ) ?? [];
      return name && `ran ${name} in ${path}`;
    },
  };
}

function moduleName(path: string): string {
  return posix.basename(path.replace(/\/__init__\.py$/, ''), '.py');
}

async function bodiesIn(
  snapshot: Snapshot,
  paths: readonly string[],
): Promise<(path: string) => Bodies | undefined> {
  const factsOf = await loadFacts<{ readonly behaviour: Behaviour }>(
    snapshot,
    paths.filter((path) => path.endsWith('.py')),
  );
  return (path) => {
    const facts = factsOf(path);
    return facts && 'behaviour' in facts ? facts.behaviour.bodies : undefined;
  };
}

function printOfRun({ functions }: Bodies, ran: readonly string[]): string {
  return shortened(digestOf(ran.map((id) => functions[Number(id.replace(SHARED, ''))]?.[3])));
}
