import { posix } from 'node:path';
import { anyGlob } from '../../../globs/globs';
import type { Snapshot } from '../../../model/snapshot';
import { blobsOf } from '../../tree-sitter/select/manifests';
import { keyOf, type Part, REFLECTION, widest } from '../../tree-sitter/select/program';
import { digest } from '../../tree-sitter/syntax';
import { isUnder } from '../modules';
import { dependenciesOf, isLibrary } from './dependencies';
import type { GeneratedFiles } from './generated-files';
import { isTestFile, type Packages } from './packages';
import { interfaceMethods, plainPackages } from './standard-library';

type Parts = Record<
  'test' | 'unit' | 'load' | 'test-load' | 'library' | 'testdata' | 'build',
  (first: string, second: string) => Part
>;

/** What the go command compiles or links besides Go. */
const NATIVE = /\.(s|S|sx|c|cc|cpp|cxx|m|h|hh|hpp|hxx|f|F|f90|swig|swigcxx|syso)$/;
const BUILD_INPUT = /(^|\/)go\.(mod|sum|work|work\.sum)$/;

export function createParts(
  snapshot: Snapshot,
  packages: Packages,
  members: boolean,
  generatedIn: GeneratedFiles,
): Parts {
  const allFiles = [...snapshot.files.keys()].sort();
  const goFilesIn = (folder: string) => packages.filesIn(folder).filter((file) => file.endsWith('.go'));

  /** Initialising a package, or for `isTest` what its test files add to that. */
  function load(folder: string, isTest: boolean): Part {
    const sources = goFilesIn(folder).filter((file) => isTestFile(file) === isTest);
    const unparsed = sources.filter((file) => !packages.behaviourOf(file));
    const imports = sources.flatMap(packages.importsOf);
    const codes = sources.flatMap((file) => {
      const code = packages.behaviourOf(file)?.load;
      return code ? [{ ...code, file }] : [];
    });
    const effectful = imports.filter(({ path, names }) => !plainPackages.test(path) || names.includes('_'));
    const directives = sources.flatMap((file) => packages.behaviourOf(file)?.directives || []);
    const native = packages.filesIn(folder).filter((file) => NATIVE.test(file));
    // Assembly, C and `go:linkname` can call Go code without naming it here. C also sits in comments.
    const usesC = imports.some(({ path }) => path === 'C');
    const isLinked = native.length > 0 || usesC || directives.some((text) => text.includes('go:linkname'));
    const units = [...packages.unitsIn(folder)].filter(([, [first]]) => sources.includes(first!.file));
    const isAliased = (name: string) =>
      name.includes('.') &&
      packages
        .unitsIn(folder)
        .get(name.split('.')[0]!)
        ?.some(({ isAlias }) => isAlias);
    const eager = units.filter(([name]) => isLinked || name === 'TestMain' || isAliased(name));
    const own = dependenciesOf(codes, packages);
    const isOpaque = unparsed.length > 0;
    const libraries = imports.filter(({ path, folders }) => folders.length === 0 && isLibrary(path));
    const startsLibrary = libraries.some(({ names }) => names.includes('_'));
    const hasGenerated = generatedIn(folder).some((file) => isTestFile(file) === isTest);
    // Any library may read its settings as it is initialised.
    const reach = widest([
      own.reach,
      libraries.length > 0 ? 'files' : 'nothing',
      isLinked || startsLibrary || hasGenerated ? 'workspace' : 'nothing',
    ]);
    return {
      ...own,
      kind: isOpaque ? 'widened' : 'loads',
      note: `loads ${isTest ? 'the tests of ' : ''}package ${folder}${isOpaque ? ` (${unparsed[0]} was not analysed)` : ''}`,
      files: [...sources, ...native],
      fingerprint: digest([
        ...codes.flatMap(({ file, fingerprint }) => [file, fingerprint]),
        ...[...new Set(effectful.map(({ path }) => path))].sort(),
        ...directives,
        blobsOf(snapshot, [...unparsed, ...native, ...(usesC ? sources : [])]),
      ]),
      uses: [
        ...[...new Set(imports.flatMap(({ folders }) => folders))]
          .sort()
          .map((imported) => keyOf('load', imported)),
        ...own.uses,
        ...eager.map(([name]) => keyOf('unit', folder, name)),
        keyOf('manifests', folder),
      ],
      reach: isOpaque ? 'anything' : reach,
      takesIn: (output) =>
        isUnder(folder, output) || (output.endsWith('.go') && posix.dirname(output) === folder),
      ...(isLinked && { mentions: [REFLECTION] }),
    };
  }

  return {
    load: (folder) => load(folder, false),
    'test-load': (folder) => load(folder, true),

    test(file, cwd) {
      const folder = posix.dirname(file);
      const own = (packages.behaviourOf(file)?.units ?? []).map(({ name }) => keyOf('unit', folder, name));
      const around = ['load', 'test-load', 'testdata'].map((kind) => keyOf(kind, folder));
      // An example's expected output is a comment, so any edit counts.
      const fingerprint = blobsOf(snapshot, [file]);
      return {
        kind: 'test-changed',
        note: `is in ${file}`,
        files: [file],
        fingerprint,
        uses: [...own, ...around, keyOf('build', cwd)],
        surelyLoads: [keyOf('build', cwd)],
      };
    },

    unit(folder, name) {
      const all = packages.unitsIn(folder);
      const units = all.get(name) ?? [];
      const own = dependenciesOf(units, packages);
      const patterns = units.flatMap(({ embeds }) => embeds).flatMap((pattern) => [pattern, `${pattern}/**`]);
      const isEmbedded = anyGlob(patterns, { dot: true, nobrace: true, noextglob: true, nonegate: true });
      const inFolder = patterns.length > 0 ? allFiles.filter((file) => isUnder(file, folder)) : [];
      const embedded = inFolder.filter((file) => isEmbedded(posix.relative(folder, file)));
      const methods = [...all.keys()].filter((other) => other.startsWith(`${name}.`)).sort();
      const guarded = methods.map((method) => {
        const short = method.slice(name.length + 1);
        const by = /^\p{Lu}/u.test(short) ? [short, REFLECTION] : [short];
        return { key: keyOf('unit', folder, method), by, isAlways: !members || interfaceMethods.has(short) };
      });
      return {
        ...own,
        kind: 'uses',
        note: `uses ${name}`,
        files: [...units.map(({ file }) => file), ...embedded],
        line: units[0]?.line,
        symbol: units[0] && `${units[0].file}#${name}`,
        // A file's name is a build constraint too.
        fingerprint: digest([
          ...units.flatMap(({ file, fingerprint, position }) => [
            file,
            fingerprint,
            position,
            packages.behaviourOf(file)!.directives,
          ]),
          ...methods.flatMap((method) => all.get(method)!.map(({ head }) => head)),
          blobsOf(snapshot, embedded),
        ]),
        uses: [...own.uses, ...guarded.filter(({ isAlways }) => isAlways).map(({ key }) => key)],
        guarded,
        takesIn: (output) => patterns.length > 0 && isUnder(output, folder),
      };
    },

    /** It never differs itself, but code whose name for it now stands for another library does. */
    library: (path) => ({ kind: 'package', note: `uses ${path}`, files: [], fingerprint: '', uses: [] }),

    testdata(folder) {
      const files = allFiles.filter((file) => isUnder(file, posix.join(folder, 'testdata')));
      return {
        kind: 'reads',
        note: 'may read its testdata',
        files,
        fingerprint: blobsOf(snapshot, files),
        uses: [],
      };
    },

    /** A narrowed run still builds and vets every package, so one test is enough to bring out a compile error. */
    build(cwd) {
      const built = new Set(packages.folders.filter((folder) => isUnder(folder, cwd)));
      for (const folder of built) {
        for (const { folders } of goFilesIn(folder).flatMap(packages.importsOf))
          folders.forEach((each) => built.add(each));
      }
      const compiles = (path: string, isRemoved: boolean) => {
        const folder = posix.dirname(path);
        if (NATIVE.test(path)) return built.has(folder);
        if (path.endsWith('.go')) return built.has(folder) && packages.filesIn(folder).includes(path);
        // Removing a file breaks the package that embeds it.
        if (isRemoved && !BUILD_INPUT.test(path))
          return [...built].some(
            (each) =>
              isUnder(folder, each) &&
              [...packages.unitsIn(each).values()].flat().some(({ embeds }) => embeds.length > 0),
          );
        return BUILD_INPUT.test(path) && [...built].some((each) => isUnder(each, folder));
      };
      return {
        kind: 'types',
        note: `is built with all of ${cwd}`,
        files: [],
        fingerprint: '',
        uses: [],
        compiles,
      };
    },
  };
}
