import type { CallExpression, NewExpression, Node } from 'oxc-parser';
import { isSource } from '../extensions';
import { ioOf, observesFiles } from '../io-modules';
import type { File } from './file';
import type { Place } from './findings';
import { recordGlob } from './globs';
import { ALIASED, ANY, FOLDER, isFilePath, looksLikePath, OWN_FILE, textOf } from './paths';
import type { Scope } from './scope';
import { chainOf, dottedName, stringOf, unwrap } from './syntax';

const MODULE_METHOD = /^\w+\.(\w*[mM]ock(Module|FromModule)?|\w+Actual)$/;
const IN_PACKAGE = /^(@[^/*]+\/)?\w[^/*:]*\//;
/** A computed specifier whose known start is not a path, and so may be an alias of any project. */
const ALIASED_PATTERN = /^[^.*/<][^*]*\/[^*]*\*/;
/** Commands that run a workspace's scripts or binaries by name. */
const LAUNCHER = /^(npm|npx|pnpm|pnpx|yarn|bunx?|nx)$/;
const INTERPRETER = /^(node|tsx|ts-node|(ba)?sh) /;
/** `join(root, 'config', 'a.json')`, where `root` may be the workspace's. One name alone is too often another file's. */
const BELOW_UNKNOWN_FOLDER = /^\*\/(?:\.\.?\/)*([^*]+\/[^*]+\.\w+)$/;

/** The request that an expression makes: `import()`, `require()`, or a call such as `jest.requireActual()`. */
export function requestOf({ file }: Place, node: Node, scope: Scope): number | undefined {
  if (node.type === 'ImportExpression') return lazily(node.source, 'import');
  if (node.type !== 'CallExpression') return undefined;
  const name = dottedName(node.callee);
  const loader = scope.find(name)?.loader;
  if (loader !== undefined) return loader;
  const argument = node.arguments[0] && unwrap(node.arguments[0]);
  if (!argument) return undefined;
  if (isRequire(name) || makesRequire(node.callee)) return lazily(argument, 'require');
  if (!MODULE_METHOD.test(name)) return undefined;
  const [object = '', method] = name.split('.');
  const call = `${file.imports.get(object)?.path?.[0] ?? object}.${method}`;
  const source = argument.type === 'ImportExpression' ? argument.source : argument;
  return lazily(source, method?.startsWith('require') ? 'require' : 'import', call);

  function isRequire(callee: string): boolean {
    if (callee === 'require' || callee === 'module.require') return true;
    return makesRequire(scope.find(callee)?.constant ?? file.constant(callee));
  }

  function lazily(source: Node, style: 'import' | 'require', call?: string): number | undefined {
    const specifier = textOf(source, scope, file);
    if (specifier.includes(ANY) || specifier.startsWith(FOLDER)) return undefined;
    return file.request(source, { specifier, style, loads: 'lazily', call });
  }
}

function makesRequire(node: Node | undefined): boolean {
  return node?.type === 'CallExpression' && dottedName(node.callee).endsWith('createRequire');
}

/** Records what a call loads by a pattern or a computed path. Says whether the call is of that kind. */
export function recordComputedLoad(place: Place, node: Node, scope: Scope): boolean {
  const name = node.type === 'CallExpression' ? dottedName(node.callee) : '';
  // Which manual mocks these bring in is not known.
  place.found.runsUnknownCode ||=
    /^(jest|vi)\.(enableAutomock|autoMockOn|mock|doMock)$/.test(name) || isChainedMock(node);
  const first =
    node.type === 'ImportExpression' ? node.source : node.type === 'CallExpression' && node.arguments[0];
  const globs = /^(import\.meta\.(glob\w*|webpackContext)|require\.context)$/.test(name);
  const loads =
    node.type === 'ImportExpression' ||
    name === 'require' ||
    makesRequire(scope.find(name)?.constant ?? place.file.constant(name)) ||
    /^\w+\.(require|import)(Actual|Mock)$/.test(name);
  if (!first || !(globs || loads || /^(require|import\.meta)\.resolve$/.test(name))) return false;
  if (globs && node.type === 'CallExpression') {
    recordGlob(place, node, first, scope);
    return true;
  }
  for (const each of first.type === 'ArrayExpression' ? first.elements : [first]) {
    const text = each ? textOf(each, scope, place.file) : ANY;
    const kind = loads ? 'imports' : 'reads';
    if (loads && ALIASED_PATTERN.test(text)) place.found.mentionPath(ALIASED + text, 'imports', node);
    if (text.startsWith(FOLDER)) place.found.mentionPath(text, kind, node);
    else if (/^\.\.?(\/|$)/.test(text)) place.found.mentionPath(`${FOLDER}/${text}`, kind, node);
    else if (loads && each && /^[.*/]*$/.test(text) && isFilePath(each, scope, place.file))
      place.found.loadsUnknownFile = true;
    // Where the package is known, the resolver says whether it is the workspace's.
    else if (text.includes(ANY) && !IN_PACKAGE.test(text)) {
      place.found.runsUnknownCode ||= loads;
    } else if (each) {
      const request = place.file.request(each, { specifier: text, style: 'require', loads: 'lazily' });
      place.found.refer(request, [], 'value', node);
      if (text.includes(ANY)) place.file.requestAt(request).computed = true;
    }
  }
  return true;
}

/** `jest.mock('a').mock('b')`. */
function isChainedMock(node: Node): boolean {
  if (node.type !== 'CallExpression') return false;
  const { root, path } = chainOf(node.callee);
  return root.type === 'CallExpression' && /^(mock|doMock)$/.test(path.join('.'));
}

/** Records the paths of a call that reads or spawns. Says whether they account for all that it can observe. */
export function recordIo(place: Place, node: CallExpression | NewExpression, scope: Scope): boolean {
  const { file, found } = place;
  const { root, path } = chainOf(node.callee);
  if (path.at(-1) === 'toMatchFileSnapshot' && node.arguments[0]) {
    const text = textOf(node.arguments[0], scope, file);
    if (!text.startsWith(FOLDER)) found.mentionPath(text, 'snapshot', node);
  }
  if (root.type !== 'Identifier' || scope.find(root.name)) return false;
  const io = ioOf(file.specifierOf(root.name) ?? '');
  if (!io || !observesFiles(path.at(-1) ?? file.imports.get(root.name)?.path?.[0])) return io !== undefined;
  const [first, second] = node.arguments;
  const texts = [first, ...(second?.type === 'ArrayExpression' ? second.elements : [])].map((each) =>
    each ? textOf(each, scope, file) : ANY,
  );
  if (io === 'spawns') {
    const words = texts.flatMap((text) => text.split(/[\s"']+/));
    const scripts = words.filter((word) => word.startsWith(FOLDER) || looksLikePath(word));
    for (const script of scripts) found.mentionPath(script, 'reads', node);
    if (LAUNCHER.test(words[0] ?? '')) found.signs.add('climbs');
    const isFollowed = startsKnownScript(node, texts, file);
    if (isFollowed) found.signs.add('starts');
    return isFollowed;
  }
  const [text = ANY] = texts;
  if (text.startsWith(ANY) || /^\.\/\*+$/.test(text) || text.startsWith('/')) return false;
  found.mentionPath(text, 'reads', node);
  // What is joined straight to the file's folder often starts with `..`.
  if (text === `${FOLDER}/${ANY}`) return false;
  // An option such as `cwd` can move a relative path anywhere.
  return text.startsWith(FOLDER) || second === undefined || stringOf(second) !== undefined;
}

/** Whether a call only has Node run one module that it names, which is then followed as an import is. */
function startsKnownScript(
  node: CallExpression | NewExpression,
  texts: readonly string[],
  file: File,
): boolean {
  const [command] = node.arguments;
  const callee = dottedName(node.callee);
  const exported = file.imports.get(callee)?.path?.[0] ?? callee;
  const isNode = texts[0] === 'node' || (command !== undefined && dottedName(command) === 'process.execPath');
  const script = (/(^|\.)(fork|Worker)$/.test(exported) ? texts[0] : isNode ? texts[1] : undefined) ?? ANY;
  // Options can preload other code.
  const hasOptions = node.arguments
    .slice(1)
    .some((each) => each.type !== 'ArrayExpression' && !setsNoCode(each));
  return script.startsWith(FOLDER) && !script.includes(ANY) && isSource(script) && !hasOptions;
}

function setsNoCode(options: Node): boolean {
  return (
    options.type === 'ObjectExpression' &&
    options.properties.every(
      (each) =>
        each.type === 'Property' &&
        /^(encoding|stdio|input|timeout|silent|workerData)$/.test(dottedName(each.key)),
    )
  );
}

/** Records an expression that builds or spells a path. */
export function recordPath(place: Place, node: Node, text: string): void {
  // A path may be one word of a command, or have spaces of its own.
  for (const rest of text.split(FOLDER).slice(1)) {
    const [firstWord = ''] = rest.split(/[\s"']/);
    for (const path of [FOLDER + rest, FOLDER + firstWord])
      if (path !== OWN_FILE) place.found.mentionPath(path, 'reads', node);
  }
  const below = BELOW_UNKNOWN_FOLDER.exec(text)?.[1];
  const paths = INTERPRETER.test(text) ? text.split(/[\s"'=]+/) : [below && !isSource(below) ? below : text];
  for (const path of paths) if (looksLikePath(path)) place.found.mentionPath(path, 'text', node);
}

/** Angular's compilers turn these properties into requests. */
export function recordResource({ file, found }: Place, key: string, value: Node): void {
  if (!/^(templateUrl|styleUrls?)$/.test(key)) return;
  for (const node of value.type === 'ArrayExpression' ? value.elements : [value]) {
    const url = stringOf(node ?? undefined);
    if (!node || url === undefined || /^\/|:/.test(url)) continue;
    const specifier = url.startsWith('.') ? url : `./${url}`;
    if (key !== 'templateUrl') found.mentionPath(`${FOLDER}/${specifier}`, 'reads', node);
    else found.refer(file.request(node, { specifier, style: 'require', loads: 'always' }), [], 'value', node);
  }
}
