import { posix } from 'node:path';
import type { Destination } from '../../../model/resolution';
import { COMPONENT_EXTENSIONS, isSource, isStylesheet } from '../extensions';
import type { ModuleFacts } from '../facts/model';
import { stubsBehind } from './library-stubs';
import { linkRun } from './links';
import { styleInputsOf } from './stylesheets';
import type { Description } from './subject';
import { loadsEagerly, meaningOf, type View } from './view';

/** Something that loading a file may bring in, though none of the file's imports resolves to it. */
export interface AddedLoad {
  readonly to: Destination;
  /** How it comes to be loaded. The phrase ends where its name goes. */
  readonly how: string;
  readonly line?: number;
}

/** What the runner's settings add to the imports of a file. */
export function addedLoadsOf(view: View, file: string): AddedLoad[] {
  const facts = view.program.module(file)?.facts;
  const styles = stylesheetsOf(view, file, facts).flatMap((stylesheet) => styleInputsOf(view, stylesheet));
  return [
    ...(facts ? [...behindImports(view, file, facts), ...injectedInto(view, file, facts)] : []),
    ...styles.map((to) => ({ to, how: 'has styles that take in' })),
  ];
}

export function linkAddedLoads(view: View, from: Description, file: string): void {
  for (const { to, how, line } of addedLoadsOf(view, file)) {
    if (to.kind === 'package')
      from.links.push({ to: { kind: 'package', file, name: to.name }, line, loose: true });
    else if (to.kind === 'generated') from.links.push({ to: { kind: 'generated', file: to.path }, line });
    else if (to.kind !== 'file' || to.path === file) continue;
    else if (isSource(to.path)) linkRun(from, to.path, line, `${how} ${to.path}`);
    else from.links.push({ to: { kind: 'content', file: to.path }, line, note: `${how} ${to.path}` });
  }
}

/** Where else each import may lead, and the stubs that a library among them gets for its own imports. */
function behindImports(view: View, file: string, { requests }: ModuleFacts): AddedLoad[] {
  return requests.flatMap((request, index) => {
    if (request.loads === 'never' || !meaningOf(view, request)) return [];
    const { specifier, line } = request;
    const resolution = view.program.resolve(file, index);
    const { alternatives = [] } = resolution;
    const mayLoad = request.loads === 'lazily' || loadsEagerly(view, request);
    const stubs =
      mayLoad && resolution.kind === 'package' ? stubsBehind(view, file, request, resolution.name) : [];
    return [
      ...alternatives.map((to) => ({ to, how: `imports ${specifier}, which may be`, line })),
      ...stubs.map((to) => ({ to, how: `imports ${specifier}, which is given`, line })),
    ];
  });
}

function injectedInto({ settings, program }: View, file: string, { jsx }: ModuleFacts): AddedLoad[] {
  const { imports = [] } = settings.injected ?? {};
  if (imports.length === 0) return [];
  // Vite goes by the extension, and other compilers by the syntax.
  const isJsx = jsx === true || /\.[jt]sx$/.test(file);
  const specifiers = imports.filter(({ into }) => into === 'all' || isJsx).map(({ specifier }) => specifier);
  return specifiers.flatMap((specifier) => {
    const { alternatives = [], ...first } = program.resolver(file, specifier, 'import');
    return [first, ...alternatives].map((to) => ({ to, how: 'is compiled to import' }));
  });
}

/** The file itself if it holds styles, and those that it gives to Angular's compiler. */
function stylesheetsOf({ settings }: View, file: string, facts: ModuleFacts | undefined): string[] {
  if (!facts) return isStylesheet(file) ? [file] : [];
  if (COMPONENT_EXTENSIONS.some((extension) => file.endsWith(extension))) return [file];
  // Jest's compiler for Angular drops a component's styles.
  if (settings.resolution.importsAreRequires) return [];
  const mentions = facts.units.flatMap(({ kind, paths = [] }) => (kind === 'class' ? paths : []));
  return mentions
    .filter(({ glob }) => glob.startsWith('<dir>/') && isStylesheet(glob))
    .map(({ glob }) => posix.join(posix.dirname(file), glob.slice('<dir>/'.length)));
}
