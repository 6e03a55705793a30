import type { ReadingCall } from '../../tree-sitter/select/path-patterns';
import { piecesOf } from '../../tree-sitter/select/program';
import { fingerprintOf, type Syntax } from '../../tree-sitter/syntax';
import { constraintOf, mayHold } from '../constraints';
import { conventionalName } from '../grammar';
import { readsOfFunction, readsOfTemplate } from './file-access';

/** What a stretch of code refers to. Locals are not told apart, so it errs towards too much. */
export interface Code {
  readonly fingerprint: string;
  /** `name`, or `name.Selected`. */
  readonly paths: readonly string[];
  /** Every name after a dot. */
  readonly selected: readonly string[];
  readonly strings: readonly string[];
  /** The calls whose path is known. Their callees are not among `paths`. */
  readonly readers: readonly ReadingCall[];
  /** The patterns of the paths that it reads as templates. */
  readonly reads: readonly string[];
}

/** A function, a type, a variable or a constant, or a method as `Type.Method`. */
export interface Unit extends Code {
  readonly name: string;
  readonly line: number;
  /** The patterns of its `go:embed` directives. */
  readonly embeds: readonly string[];
  readonly isAlias: boolean;
  /** A method's fingerprint without its body: what decides the interfaces that its type satisfies. */
  readonly head: string | undefined;
  /** For a variable, how many effects come before it in its file. Each may change what its initialiser reads. */
  readonly position: number;
}

export interface Behaviour {
  readonly tokens: string;
  /** Whether only the tag `ignore`, which nobody sets, would put the file into its package. */
  readonly isIgnored: boolean;
  /** Build constraints and other comments that the compiler obeys. Empty if there are none. */
  readonly directives: string;
  readonly imports: readonly { readonly path: string; readonly alias: string | undefined }[];
  /** `init` functions, and the initialisers that may fail or have an effect. */
  readonly load: Code | undefined;
  readonly units: readonly Unit[];
}

const EMBED = '//go:embed ';

function codeOf(nodes: readonly Syntax[]): Code {
  const [paths, selected, strings] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const readers: ReadingCall[] = [];
  const reads: string[] = [];
  const visit = (node: Syntax) => {
    const [owner, member] = [
      node.get('operand') ?? node.get('package'),
      node.get('field') ?? node.get('name'),
    ];
    if (owner && member) {
      selected.add(member.text);
      reads.push(...readsOfTemplate(node, member.text));
      if (!owner.type.endsWith('identifier')) return true;
      const callee = `${owner.text}.${member.text}`;
      const patterns = readsOfFunction(node, member.text);
      if (patterns) readers.push({ callee, patterns });
      else paths.add(callee);
      return false;
    }
    if (node.type.endsWith('string_literal')) for (const piece of piecesOf(node.text)) strings.add(piece);
    if (/^(type_)?identifier$/.test(node.type)) paths.add(node.text);
    return true;
  };
  for (const node of nodes) node.walk(visit);
  return {
    fingerprint: fingerprintOf(nodes),
    paths: [...paths],
    selected: [...selected],
    strings: [...strings],
    readers,
    reads,
  };
}

/** Whether evaluating it can neither panic nor run other code. `packages` has the path of each import, by name. */
function isInert(node: Syntax, packages: ReadonlyMap<string, string>): boolean {
  const all = (nodes: readonly Syntax[]) => nodes.every((child) => isInert(child, packages));
  switch (node.type) {
    case 'composite_literal':
      // A key of an interface type panics if its value cannot be hashed.
      return !/\bmap\[(any|error|interface)\b/.test(node.text) && all(node.all('body'));
    case 'selector_expression':
      return packages.has(node.get('operand')!.text);
    case 'unary_expression':
      return /^[-&!]$/.test(node.get('operator')!.text) && all(node.named);
    case 'binary_expression':
      return /^[-+*|]$/.test(node.get('operator')?.text ?? '') && all(node.named);
    case 'call_expression':
      if (node.get('function')?.text === 'errors.New' && packages.get('errors') === 'errors')
        return all(node.get('arguments')?.named ?? []);
      // `(*T)(nil)`, the idiom that asserts an interface.
      return /^\(\*/.test(node.text) && node.get('arguments')!.text === '(nil)';
    case 'expression_list':
    case 'keyed_element':
    case 'literal_element':
    case 'literal_value':
    case 'parenthesized_expression':
      return all(node.named);
    default:
      return /^(identifier|true|false|nil|\w+_literal)$/.test(node.type);
  }
}

function receiverOf(method: Syntax): string {
  let name: string | undefined;
  method
    .get('receiver')!
    .walk((node) => void (name ??= node.type === 'type_identifier' ? node.text : undefined));
  return name ?? '';
}

function headOf(node: Syntax): string | undefined {
  if (node.type !== 'method_declaration') return undefined;
  return fingerprintOf(node.children.filter(({ field }) => field !== 'body'));
}

export function behaviourOf(root: Syntax): Behaviour {
  const imports: Behaviour['imports'][number][] = [];
  const directives: string[] = [];
  const loading: Syntax[] = [];
  const units: Unit[] = [];
  let embeds: string[] = [];
  const add = (name: string, node: Syntax, code = [node]) =>
    units.push({
      ...codeOf(code),
      name,
      line: node.line,
      embeds,
      isAlias: node.type === 'type_alias',
      head: headOf(node),
      position: node.type === 'var_spec' ? loading.length : 0,
    });

  root.walk((node) => {
    const names = node.all('name').map(({ text }) => text);
    if (node.type === 'comment') {
      const patterns =
        node.text.startsWith(EMBED) && node.text.slice(EMBED.length).match(/"[^"]*"|`[^`]*`|\S+/g);
      if (patterns)
        embeds = [...embeds, ...patterns.map((pattern) => pattern.replace(/^["`]?(all:)?|["`]$/g, ''))];
      else if (!node.text.startsWith('//go:generate')) directives.push(node.text);
    } else if (node.type === 'import_spec') {
      imports.push({ path: node.get('path')!.text.slice(1, -1), alias: names[0] });
    } else if (node.type === 'method_declaration') {
      add(`${receiverOf(node)}.${names[0]}`, node);
    } else if (node.type === 'function_declaration' && names[0] === 'init') {
      loading.push(node);
    } else if (node.type === 'const_spec') {
      // A constant may take its expression, and `iota` its value, from those before it.
      const isOwn = node.get('value') && !/\biota\b/.test(node.text);
      for (const name of names) add(name, node, [isOwn ? node : node.parent!]);
    } else if (/^(function_declaration|type_spec|type_alias|var_spec)$/.test(node.type)) {
      const packages = new Map(imports.map(({ path, alias }) => [alias ?? conventionalName(path), path]));
      if (!node.all('value').every((value) => isInert(value, packages))) loading.push(node);
      for (const name of names) if (name !== '_') add(name, node);
      embeds = [];
    } else {
      return true;
    }
    return false;
  });
  return {
    tokens: fingerprintOf([root]),
    isIgnored: !mayHold(constraintOf(root), (tag) => tag === 'ignore'),
    directives: directives.join('\n'),
    imports,
    load: loading.length > 0 ? codeOf(loading) : undefined,
    units,
  };
}
