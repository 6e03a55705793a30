import type { Binding } from '../exports/program';
import { printRoute } from '../exports/route';
import type { PathMention, Target, Unit, Use } from '../facts/model';
import { addSigns, linkLibraryUse, loadingDoubt, mayRunFiles } from './link-library';
import { isGuess } from './guesses';
import { type Description, type Link, RUNS_FILES, unknown } from './subject';
import { isTextual, meaningOf, type View } from './view';

/** How much of a declaration counts: its value alone, what calling it runs, its code, or all its members too. */
export type Depth = 'value' | 'call' | 'unit' | 'open';

/** Links a description to what a name in `file` stands for. */
export function linkTarget(
  view: View,
  from: Description,
  file: string,
  target: Target,
  depth: Depth,
  line?: number,
  use?: Use,
): void {
  for (const binding of view.program.bind(file, target)) {
    const isFunction =
      binding.kind === 'unit' && binding.unit.kind === 'function' && binding.path.length === 0;
    linkBinding(view, from, binding, depth === 'call' && !isFunction ? 'unit' : depth, line, use);
  }
}

function linkBinding(
  view: View,
  from: Description,
  binding: Binding,
  depth: Depth,
  line?: number,
  use?: Use,
): void {
  const { file } = binding;
  // However a type arrives, nothing of it is left to run.
  if (binding.kind !== 'unit' || binding.unit.kind !== 'type') from.print += printRoute(binding.route);
  // Under Vitest, a name that a mock lacks is undefined behind `export *`, and throws behind a named export.
  if (!view.settings.resolution.importsAreRequires) {
    for (const { isStar, module } of binding.route) if (isStar) from.print += ` *${module}`;
  }
  switch (binding.kind) {
    case 'unit': {
      const { unit, path } = binding;
      const { name } = unit;
      from.links.push({ to: { kind: depth, file, name }, line });
      // A re-export decides how much of a written path is left to read from the declaration.
      if (path.length > 0) from.print += ` .${path.length}`;
      // An import can name a method, as in `const { close } = require('./instance')`.
      if (path[0] && !from.names?.includes(path[0])) from.names = [...(from.names ?? []), path[0]];
      if (depth !== 'unit' || unit.kind === 'class' || !unit.members) return;
      const member = unit.members.find((each) => each.name === path[0]);
      // Any other function that is called on the object gets it as `this`.
      const whole = path.length === 0 || (path.length === 1 && !member && use !== 'value');
      if (member) from.links.push({ to: { kind: 'member', file, name, member: member.name }, line });
      else if (whole) from.links.push({ to: { kind: 'open', file, name }, line });
      return;
    }
    case 'namespace':
      return void from.links.push({ to: { kind: 'exports', file }, line });
    case 'opaque':
      return void from.links.push({ to: { kind: 'content', file }, line });
    case 'missing':
      from.print += ` missing ${file}#${binding.name}`;
      // A file that is no ES module has a default export without declaring one.
      if (binding.name === 'default') from.print += view.program.module(file)?.facts.bareSyntax ?? '';
      return;
    case 'external': {
      const { specifier, resolution, path } = binding;
      from.print += ` ${'name' in resolution ? specifier : resolution.kind}#${path[0]}`;
      if (depth !== 'value') linkLibraryUse(view, from, binding, use === 'io', line);
    }
  }
}

/** Links a description to what a request loads: `load` as the file loads, or `entry` later. */
export function linkRequest(
  view: View,
  from: Description,
  file: string,
  index: number,
  kind: 'load' | 'entry',
): void {
  const { program, files, settings } = view;
  const request = view.program.requestAt(file, index);
  const { specifier, line } = request;
  const resolution = program.resolve(file, index);
  // What a file loads eagerly is compared as a sequence of effects, where inert modules do not count.
  const add = (link: Link): void =>
    void from.links.push({ ...link, line, ...(kind === 'load' && { loose: true }) });
  const path = resolution.kind === 'file' ? resolution.path : undefined;
  for (const mock of files.mocksOf(request, path, settings.mockRoots)) {
    if (mock !== file) linkRun(from, mock, line, `may get the mock ${mock}`);
  }
  if (resolution.kind === 'package' && meaningOf(view, request) !== 'mock') {
    const doubt = loadingDoubt(view, { file, specifier, resolution }, isForEffect(view, file, index));
    if (doubt) add(doubt);
  }
  if (resolution.kind === 'package') add({ to: { kind: 'package', file, name: resolution.name } });
  else if (resolution.kind === 'generated') add({ to: { kind: 'generated', file: resolution.path } });
  else if (resolution.kind === 'unresolved' || request.computed) {
    // A mock may stand for a module that does not exist.
    if (meaningOf(view, request) !== 'mock')
      add(unknown('anything', `imports ${specifier}, which is not resolved`));
  } else if (resolution.kind === 'file') {
    if (isTextual(request)) return;
    if (specifier.includes('?')) linkRun(from, resolution.path, line, `runs ${specifier}`);
    else add({ to: { kind, file: resolution.path } });
    if (resolution.builtBy) add({ to: { kind: 'generated', file: resolution.builtBy, name: 'build' } });
  }
}

/** Whether a file takes no name from a request, and so loads the module for what that does. */
function isForEffect({ program }: View, file: string, request: number): boolean {
  const { imports = [], exports = [], stars = [] } = program.module(file)?.facts ?? {};
  return !stars.includes(request) && ![...imports, ...exports].some(([, { to }]) => to === request);
}

/** A module that is loaded, and any of whose exports may be used. */
export function linkRun(from: Description, file: string, line?: number, note?: string): void {
  from.links.push({ to: { kind: 'entry', file }, line, note }, { to: { kind: 'exports', file }, line, note });
}

export function linkPaths(
  view: View,
  from: Description,
  file: string,
  { paths = [], runsUnknownCode, loadsUnknownFile, signs = [], stringified = [], line }: Unit,
): void {
  if (runsUnknownCode ?? loadsUnknownFile) mayRunFiles(from);
  if (runsUnknownCode) from.links.push(unknown('runs', 'runs code that it does not name', line));
  if (loadsUnknownFile) from.links.push(unknown('runs', 'imports a path that is not known', line));
  if (signs.includes('connects')) from.links.push(unknown('socket', 'opens a connection', line));
  addSigns(from, paths.length > 0 ? [...signs, 'path'] : signs);
  for (const mention of paths) {
    const start = from.links.length;
    linkPath(view, from, file, mention);
    const added = isGuess(mention) ? from.links.splice(start) : [];
    for (const link of added) from.links.push({ ...link, isGuess: true });
  }
  for (const target of stringified) linkSourceText(view, from, file, target, line);
}

/** The text of a function or a class has its comments and its layout. */
function linkSourceText(view: View, from: Description, file: string, target: Target, line: number): void {
  for (const binding of view.program.bind(file, target)) {
    if (binding.kind !== 'unit') continue;
    const { kind, members = [], name } = binding.unit;
    const last = binding.path.at(-1);
    const isCode =
      last === undefined
        ? kind === 'function' || kind === 'class'
        : members.some((member) => member.name === last);
    if (isCode)
      from.links.push({
        to: { kind: 'content', file: binding.file },
        line,
        note: `reads the source text of ${name}`,
      });
  }
}

function linkPath(view: View, from: Description, file: string, mention: PathMention): void {
  const { read, modules, configs, vast, built, pointsAt } = view.files.named(
    file,
    mention,
    view.program.resolver,
  );
  const { line } = mention;
  for (const path of read) from.links.push({ to: { kind: 'content', file: path }, line });
  for (const path of modules) linkRun(from, path, line, `may run ${path}`);
  for (const path of configs) {
    const rest = { line, needs: RUNS_FILES, note: `may run ${path}` };
    from.links.push(
      { to: { kind: 'entry', file: path }, ...rest },
      { to: { kind: 'exports', file: path }, ...rest },
    );
  }
  for (const path of built) from.links.push({ to: { kind: 'generated', file: path }, line });
  if (pointsAt.length > 0) from.pointsAt = [...(from.pointsAt ?? []), ...pointsAt];
  if (vast) from.links.push(unknown('workspace', 'names a folder with many modules', line));
}
