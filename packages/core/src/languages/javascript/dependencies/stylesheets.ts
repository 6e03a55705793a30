import { posix } from 'node:path';
import type { Destination } from '../../../model/resolution';
import type { Snapshot } from '../../../model/snapshot';
import { memoise, once } from '../../../model/memoise';
import { isSource, isStylesheet } from '../extensions';
import { type StyleRequests, styleRequestsIn } from './stylesheet-requests';
import type { View } from './view';

const EXTENSIONS = ['.scss', '.sass', '.less', '.styl', '.css'];
/** The packages that compile stylesheets, which the runner loads only when a test loads one. */
const COMPILERS = ['sass', 'sass-embedded', 'less', 'stylus', 'postcss', 'lightningcss'];
const STYLE_BLOCK = /<style\b[^]*?<\/style\s*>/g;

/** A stylesheet is the same in most revisions, and each read of a commit starts git. */
const requestsByBlob = new Map<string, StyleRequests>();
const followers = new WeakMap<View, (file: string) => Destination[]>();

/** All that compiling a stylesheet, or the styles of a component, may take in besides the file itself. */
export function styleInputsOf(view: View, start: string): Destination[] {
  const inputsOf = followers.get(view) ?? directInputs(view);
  followers.set(view, inputsOf);
  const inputs = new Map<string, Destination>();
  const files = new Set([start]);
  for (const file of files) {
    for (const input of inputsOf(file)) {
      inputs.set(JSON.stringify(input), input);
      if (input.kind === 'file' && isStylesheet(input.path)) files.add(input.path);
    }
  }
  return [...inputs.values(), ...COMPILERS.map((name) => ({ kind: 'package', name }) as const)];
}

function directInputs({ program, files: { snapshot }, settings }: View): (file: string) => Destination[] {
  const prelude = styleRequestsIn(settings.injected?.styles ?? '');
  const stylesheets = once(() => [...snapshot.files.keys()].filter(isStylesheet));
  const asFile = (path: string): Destination => ({ kind: 'file', path });

  /** A load path can be any folder, so any stylesheet whose path ends in the right way may be meant. */
  const endingIn = memoise((specifier: string): string[] => {
    const tail = specifier.replace(/^.*\*[^/]*(\/|$)/, '').replace(/^(\.\.?\/)+/, '');
    if (tail === '') return stylesheets();
    const endings = spellingsOf(tail).map((spelling) => `/${spelling}`);
    return stylesheets().filter((path) => endings.some((ending) => `/${path}`.endsWith(ending)));
  });

  const resolveImport = (file: string, written: string): Destination[] => {
    if (written.includes('*')) return endingIn(written).map(asFile);
    const beside = spellingsOf(posix.join(posix.dirname(file), written)).filter((path) =>
      snapshot.files.has(path),
    );
    if (beside.length > 0) return beside.map(asFile);
    // Webpack marked packages with a tilde, which is also a common alias.
    const specifiers = [...new Set([written, written.replace(/^~(?!\/)/, '')])].flatMap(spellingsOf);
    const resolved = specifiers.map((specifier) => program.resolver(file, specifier, 'import'));
    const found = resolved.flatMap((each) => (each.kind === 'file' ? [each.path] : []));
    const styles = found.filter((path) => !isSource(path));
    if (styles.length > 0) return styles.map(asFile);
    const others = resolved.filter(({ kind }) => kind !== 'unresolved' && kind !== 'builtin');
    // A workspace package names its stylesheet in a field or under a condition that scripts do not use.
    const folders = written.startsWith('.') ? [] : found.map((path) => `${posix.dirname(path)}/`);
    const siblings = stylesheets().filter((path) => folders.some((folder) => path.startsWith(folder)));
    return [...others, ...[...siblings, ...endingIn(written)].map(asFile)];
  };

  const resolveAsset = (file: string, written: string): Destination[] => {
    const beside = posix.join(posix.dirname(file), written);
    if (snapshot.files.has(beside)) return [asFile(beside)];
    const resolution = program.resolver(file, written, 'import');
    return resolution.kind === 'file' ? [resolution] : [];
  };

  return memoise((file: string) => {
    const { imports, assets } = requestsOf(snapshot, file);
    // Plain CSS goes through no preprocessor, and so gets no prelude.
    const given = file.endsWith('.css') ? imports : [...prelude.imports, ...imports];
    return [
      ...given.flatMap((written) => resolveImport(file, written)),
      ...assets.flatMap((written) => resolveAsset(file, written)),
    ];
  });
}

function requestsOf(snapshot: Snapshot, file: string): StyleRequests {
  const blob = snapshot.files.get(file)?.blob;
  if (blob === undefined) return { imports: [], assets: [] };
  const key = blob + posix.extname(file);
  let requests = requestsByBlob.get(key);
  if (!requests) {
    const text = snapshot.read(file) ?? '';
    requests = styleRequestsIn(isSource(file) ? (text.match(STYLE_BLOCK) ?? []).join('\n') : text);
    requestsByBlob.set(key, requests);
  }
  return requests;
}

/** Preprocessors add an extension, the underscore of a partial, or the index of a folder. */
function spellingsOf(path: string): string[] {
  const partial = path.replace(/[^/]+$/, '_$&');
  const stems = [path, partial, `${path}/index`, `${path}/_index`];
  const extended = isStylesheet(path)
    ? []
    : stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension));
  return [path, ...(path.includes('/') || isStylesheet(path) ? [partial] : []), ...extended];
}
