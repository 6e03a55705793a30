import { knownEnd, UNKNOWN_PATH } from '../../tree-sitter/select/path-patterns';
import type { Syntax } from '../../tree-sitter/syntax';
import { plainString } from '../imports';
import { bindingOf } from './bindings';
import { dottedName } from './dotted-name';
import { listedPattern, pathPatternOf } from './path-expressions';

/** The functions of the standard library that read nothing but the path in their first argument. */
const READS_FIRST_ARGUMENT =
  /^(open|listdir|scandir|walk|l?stat|l?exists|is(file|dir|link)|getsize|i?glob|copy(2|file|tree)?|(Zip|Gzip)File|(iter)?parse|connect)$/;
const MODULES = /^(os|(os\.)?path|io|codecs|gzip|bz2|lzma|tarfile|glob|shutil|builtins|ast|copy)$/;
const WRITES_ONLY = /^[wax][bt]?$/;

/** Hardly any object but a path has these methods. */
const PATH_METHODS = /^(read_text|read_bytes|iterdir|rglob|is_file|is_dir|is_symlink|copy_into)$/;
/** Many classes have these, so they are reads only in a test that has paths as objects. */
const COMMON_METHODS = /^(open|exists|l?stat|glob|walk|readlink|samefile|listdir)$/;

/** The ends of the paths that a call such as `open(path)` reads. Undefined if the callee is no such function. */
export function readsOfFunction(call: Syntax): string[] | undefined {
  const callee = call.get('function');
  const name = dottedName(callee)?.split('.').at(-1) ?? '';
  if (!READS_FIRST_ARGUMENT.test(name) || !callee) return undefined;
  const [first, second] = call.get('arguments')?.named ?? [];
  if (name === 'open' && WRITES_ONLY.test(plainString(second) ?? '')) return [];
  const patterns = knownEnd(pathPatternOf(first));
  // An unknown path counts only if the callee turns out to be the standard library's, which its name alone says.
  return patterns.includes(UNKNOWN_PATH) ? undefined : patterns;
}

/** What an attribute reads if it is a method of a path, and whether its name is enough to tell that it is one. */
export function readsOfMethod(attribute: Syntax): { patterns: string[]; isCertain: boolean } | undefined {
  const name = attribute.get('attribute')?.text ?? '';
  const receiver = attribute.get('object');
  const call = attribute.field === 'function' ? attribute.parent : undefined;
  const isCertain = PATH_METHODS.test(name) || (COMMON_METHODS.test(name) && dottedName(receiver) === 'Path');
  if (!receiver || !(isCertain || (call && COMMON_METHODS.test(name) && !isModule(receiver))))
    return undefined;
  const [mode] = call?.get('arguments')?.named ?? [];
  if (name === 'open' && WRITES_ONLY.test(plainString(mode) ?? '')) return undefined;
  const pattern = call && /glob$/.test(name) ? listedPattern(call) : pathPatternOf(receiver);
  return { patterns: knownEnd(pattern), isCertain };
}

function isModule(node: Syntax): boolean {
  const root = node.get('object') ?? node;
  return MODULES.test(dottedName(node) ?? '') && bindingOf(root).kind === 'import';
}
