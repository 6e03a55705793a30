// A record is checked in steps, the cheapest first: the blobs of its files, then their prints, and only after an edit
// outside the bodies of functions, the graph.
import { loadFacts } from '../../../facts/load';
import { digestOf, shortened } from '../../../model/digest';
import { memoise, once } from '../../../model/memoise';
import {
  blobIn,
  type BlindSpots,
  type CodeFile,
  type CodeReader,
  type CodeReaderRequest,
  type RecordedTest,
} from '../../../model/recorded-code';
import type { Snapshot } from '../../../model/snapshot';
import { ANY_NAME } from '../../../model/trace';
import { NODE_PLATFORM } from '../../../trace/prints';
import { LoadedFacts } from '../dependencies/loaded-facts';
import { isSource } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { ambientPrints } from './ambient';
import { bodiesThatRan, codeOf, nameOfBody, PLACES, printOfRun, printsOf, shapeOf } from './bodies';
import { withUnobserved } from './unobserved';
import { EXPOSED, UNWATCHED, type Ran } from './walk';

export function openCodeReader(request: CodeReaderRequest): CodeReader {
  const { workingTree } = request;
  const footprints = once(async () => (await import('./footprints')).openRunFootprints(request));
  const layout = once(() => layoutOf(workingTree));
  const current = new LoadedFacts(workingTree);
  const shapeIn = memoise((facts: ModuleFacts) => shortened(shapeOf(facts)));

  /** What has happened to one file. Tests that did the same in it share the tuple, and so the answer. */
  const fateOf = memoise((file: CodeFile): Fate => {
    const [path, , , ran, ranPrint, shape] = file;
    const facts = current.factsOf(path);
    if (!facts || 'unparsed' in facts) return 'reshaped';
    const isReshaped = shapeIn(facts) !== shape;
    if (printOfRun(facts, ran) === ranPrint) return isReshaped ? 'reshaped' : 'same';
    return 'ran differently';
  });

  async function widened({ suites: [suite] }: RecordedTest, counted: Ran, blind: BlindSpots): Promise<Ran> {
    if (!suite || blind.bundled.size + blind.unseen.length === 0) return counted;
    const { program } = await (await footprints()).programOf(suite, counted.keys());
    const certain = [...blind.bundled].flatMap(([path, isIdle]) => {
      const facts = program.module(path)?.facts;
      return facts ? [[path, new Set(bodiesThatRan(facts, isIdle))] as const] : [];
    });
    const textOf = (path: string): string => workingTree.read(path) ?? '';
    return withUnobserved(program, counted, { bundled: new Map(certain), unseen: blind.unseen, textOf });
  }

  return {
    platform: async () => NODE_PLATFORM,
    ambient: once(() => ambientPrints(workingTree)),

    async importsFrom(suites, files) {
      const imports = new Map<string, readonly string[]>();
      for (const suite of suites) {
        const { closure } = await (await footprints()).programOf(suite, files);
        // The closure also has the files that are only named by a path.
        const reached = new Set(files);
        for (const file of reached) {
          const imported = closure.get(file)?.imported ?? [];
          imports.set(file, imported);
          for (const next of imported) reached.add(next);
        }
      }
      return imports;
    },

    async seal(test, { loaded, exposed = new Set(), blind }) {
      const factsOfLoaded = await parsedIn(workingTree, [...loaded.keys()]);
      const counted = new Map<string, Set<string>>();
      const opaque: string[] = [];
      for (const path of [...loaded.keys()].sort()) {
        const [facts, isIdle] = [factsOfLoaded(path), loaded.get(path)];
        if (facts && isIdle) counted.set(path, new Set(bodiesThatRan(facts, isIdle)));
        else opaque.push(path);
      }
      for (const path of exposed) counted.get(path)?.add(EXPOSED);
      if (blind || exposed.has(ANY_NAME)) counted.get(test.file)?.add(UNWATCHED);
      const ran = blind ? await widened(test, counted, blind) : counted;
      const { digest, expected, readsStacks, ...footprint } = await (await footprints()).of(test, ran);
      // A type check reads JSON even where the import is erased.
      const paths = [...footprint.imported].filter((path) => isSource(path) || path.endsWith('.json')).sort();
      const factsOf = await parsedIn(workingTree, paths);
      const files = paths.map((path): CodeFile => {
        const facts = factsOf(path);
        const bodies = [...(ran.get(path) ?? []), ...(readsStacks && ran.has(path) ? [PLACES] : [])];
        const use = !ran.has(path) ? 'named' : expected.has(path) ? 'loaded' : 'foreign';
        return [
          path,
          blobIn(workingTree, path),
          use,
          bodies,
          facts ? printOfRun(facts, bodies) : '',
          facts ? shapeIn(facts) : '',
        ];
      });
      const code = { files, layout: layout(), footprint: shortened(digest) };
      return { ...footprint, imported: expected, code, contents: [...footprint.contents, ...opaque] };
    },

    async differenceFrom(test, code) {
      const edited = code.editedIn(workingTree);
      await current.load(edited.map(([path]) => path));
      const reshaped: string[] = [];
      for (const file of edited) {
        const fate = fateOf(file);
        if (fate === 'ran differently') return `a function that it ran in ${file[0]} has changed`;
        if (fate === 'reshaped') reshaped.push(file[0]);
      }
      if (reshaped.length === 0 && code.layout === layout()) return undefined;

      const ran: Ran = new Map(
        code.files.flatMap(([path, , use, bodies]) =>
          use === 'named' ? [] : [[path, new Set(bodies)] as const],
        ),
      );
      const { digest } = await (await footprints()).of(test, ran);
      if (shortened(digest) === code.footprint) return undefined;
      if (reshaped.length === 0) return 'one of its imports now leads elsewhere';
      const places =
        reshaped.slice(0, FILES_SHOWN).join(' or ') + (reshaped.length > FILES_SHOWN ? ' or …' : '');
      return `something that it loads, runs or uses in ${places} has changed`;
    },

    async linesThatRan([path, , , ran]) {
      const facts = (await parsedIn(workingTree, [path]))(path);
      const bodies = facts ? codeOf(facts).flatMap((code) => code.bodies) : [];
      return bodies.filter(({ id }) => ran.includes(id)).map(({ body: [line] }) => line);
    },

    async changeSeenBy([path, , use, ran], { base, head }) {
      if (use === 'named') return undefined;
      const [before, after] = [(await parsedIn(base, [path]))(path), (await parsedIn(head, [path]))(path)];
      if (!before || !after) return `loaded ${path}`;
      // An edit outside the bodies may renumber them, and the static model judges it where it knows the file.
      if (shapeIn(before) !== shapeIn(after) && use === 'foreign') return `loaded ${path}`;
      const [old, current] = [printsOf(before, ran), printsOf(after, ran)];
      const isNumbered = (id: string): boolean => id.startsWith('<') && shapeIn(before) !== shapeIn(after);
      const changed = ran.find((id) => !isNumbered(id) && current.has(id) && old.get(id) !== current.get(id));
      return changed && `ran ${nameOfBody(changed)} in ${path}`;
    },
  };
}

type Fate = 'same' | 'ran differently' | 'reshaped';

const FILES_SHOWN = 3;

/** The answer is undefined for a file that is not code, is missing, or cannot be parsed. */
async function parsedIn(snapshot: Snapshot, paths: readonly string[]) {
  const factsOf = await loadFacts<ModuleFacts>(snapshot, paths.filter(isSource));
  return (path: string): ModuleFacts | undefined => {
    const facts = factsOf(path);
    return facts && !('unparsed' in facts) ? facts : undefined;
  };
}

/** Where an import leads depends on which files exist, on links, and on JSON, which a tsconfig may extend. */
function layoutOf({ files }: Snapshot): string {
  const entries = Array.from(files, ([path, { blob, mode }]) =>
    mode === 'symlink' || /\.(json|gitignore)$/.test(path) ? `${path} ${blob}` : path,
  );
  return shortened(digestOf(entries.sort()));
}
