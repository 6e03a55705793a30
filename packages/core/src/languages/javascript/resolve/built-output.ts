import { posix } from 'node:path';
import { firstOf } from '../../../model/first-of';
import type { Destination } from '../../../model/resolution';
import type { Project, Workspace } from '../../../model/workspace';
import { once } from '../../../model/memoise';
import { otherSourcesFinder } from './bundler-entries';
import type { Packages } from './packages';
import { probeWith, sourceExtensions } from './probe';
import { foldersUpFrom, stringsOf, type Tree } from './tree';
import type { TsconfigReader } from './tsconfig';

export interface BuiltFile {
  readonly kind: 'file';
  readonly path: string;
  readonly builtBy: string;
  readonly alternatives?: readonly Destination[];
}

/** A build of `owner` writes what is under `sources` to `output`, and `main` as its entry point. */
interface Build {
  readonly owner: string;
  readonly output: string;
  readonly sources: readonly string[];
  readonly main?: string | undefined;
}

const outputFolders = ['dist', 'build', 'lib', 'out', 'esm', 'cjs', 'es'];
const formatFolder =
  /^(?:f?esm?\d*|es(?:next|\d+)|[cm]js|commonjs|umd|module|modern|legacy|node|browser|types|lib)\//;
const outputExtension = /(?:\.(?:esm?|cjs|umd|min|modern|module))*(?:\.d)?\.[cm]?[jt]s$/;
const sourceSettings = { extensions: sourceExtensions, mainFields: [] };

/** Finds the source of a path that the revision lacks, from the build's settings or else by convention. */
export function sourceFinder(
  tree: Tree,
  packages: Packages,
  readTsconfig: TsconfigReader,
  workspace: Workspace,
): (path: string) => BuiltFile | undefined {
  const targetBuilds = once(() => workspace.projects.flatMap(buildsOfTargets));
  const tsconfigs = once(() => tree.configs().filter((path) => /(?:^|\/)tsconfig[^/]*$/.test(path)));

  const otherSourcesOf = otherSourcesFinder(tree, workspace);

  const compilerBuilds = (owner: string): Build[] =>
    tsconfigs()
      .filter((path) => posix.dirname(path) === owner)
      .flatMap((path) => {
        const { outDir, rootDir } = readTsconfig(path) ?? {};
        return outDir ? [{ owner, output: outDir, sources: rootDir ? [rootDir] : usualSources(owner) }] : [];
      });

  const sourceIn = ({ owner, output, sources, main }: Build, path: string): BuiltFile | undefined => {
    if (!`${path}/`.startsWith(`${output}/`)) return undefined;
    const name = path.slice(output.length + 1);
    const stem = name.replace(outputExtension, '');
    const stems = [stem, stem.replace(formatFolder, '')];
    const source =
      (main && stems.some((entry) => entry === '' || entry === 'index') ? tree.file(main) : undefined) ??
      firstOf(stems, (entry) =>
        firstOf(sources, (folder) => probeWith(tree, posix.join(folder, entry || 'index'), sourceSettings)),
      );
    if (source === undefined) return undefined;
    const guess = { owner, output: path, stem: stem.replace(formatFolder, '') || 'index', source };
    const alternatives = otherSourcesOf(guess);
    return { kind: 'file', path: source, builtBy: owner, ...(alternatives.length > 0 && { alternatives }) };
  };

  return (path) => {
    const scope = packages.scopeOf(posix.dirname(path)) ?? '.';
    // `dist/libs/a` mirrors `libs/a`, and a compiler may write there from any folder that the path spells out.
    const mirrored = foldersUpFrom(path.slice(path.indexOf('/') + 1).replace(/^out-tsc\//, '')).slice(0, -1);
    const builds = [
      ...targetBuilds(),
      ...[...foldersUpFrom(posix.dirname(path)), ...mirrored].flatMap(compilerBuilds),
      ...outputFolders.map((name) => ({
        owner: scope,
        output: posix.join(scope, name),
        sources: [posix.join(scope, 'src'), ...(name === 'dist' && scope !== '.' ? [scope] : [])],
      })),
      ...workspace.projects
        .filter(({ root }) => mirrored.includes(root))
        .map(({ root }) => ({ owner: root, output: `dist/${root}`, sources: usualSources(root) })),
    ];
    return firstOf(builds, (build) => sourceIn(build, path));
  };
}

function usualSources(folder: string): string[] {
  return [posix.join(folder, 'src'), folder];
}

function buildsOfTargets({ root, targets }: Project): Build[] {
  const pathOf = (value: unknown) =>
    stringsOf(value).map((path) =>
      posix.join(path.replace('{workspaceRoot}', '.').replace('{projectRoot}', root)).replace(/\/$/, ''),
    )[0];
  return Object.values(targets).flatMap(({ options }) => {
    const output = pathOf(options.outputPath);
    const rootDir = pathOf(options.rootDir);
    const sources = rootDir ? [rootDir] : usualSources(root);
    return output ? [{ owner: root, output, sources, main: pathOf(options.main) }] : [];
  });
}
