import type { Unparsed } from '../../../model/language';
import { qualify } from '../../tree-sitter/facts';
import { digest, fingerprintOf, type Syntax } from '../../tree-sitter/syntax';
import { importsOf, type PythonImport } from '../imports';
import { type Bodies, bodiesOf } from '../records/bodies';
import { checkedLayout } from './class-layout';
import { type Code, emptyCode, scan, withoutRepeats } from './code';
import { dottedName } from './dotted-name';
import { fixtureParameters } from './fixture-parameters';
import { isLiteral, misindentedLine, onlyHoldsNames } from './inert';
import { sureImportsOfTest } from './test-imports';

/** A function, a method, a class without its methods, or a variable. Namesakes in one file are one unit. */
export interface Unit extends Code {
  readonly name: string;
  readonly line: number;
  kind: 'function' | 'class' | 'variable';
  fingerprint: string;
  /** How many load-time statements come before it. Moving it past one can break that statement. */
  position: string;
  /** Dotted names, or `?` for an expression that is not one. */
  readonly decorators: string[];
  readonly bases: string[];
  /** Those that pytest would fill with fixtures, if it is a test or a fixture. */
  readonly parameters: string[];
  /** The pieces of its decorators' arguments. */
  readonly settings: string[];
  /** Whether code runs in the class's body. */
  isEager: boolean;
  hasMetaclass: boolean;
}

export interface Behaviour {
  readonly tokens: string;
  /** What runs when the module loads. */
  readonly load: Code & { readonly fingerprint: string };
  /** The imports that no condition, function or `try` surrounds. */
  readonly sureImports: readonly PythonImport[];
  /** The imports that the file's test functions are sure to get to. */
  readonly testImports: readonly PythonImport[];
  /** The names in the blocks that an import does not run, such as a main guard. */
  readonly dormantNames: readonly string[];
  readonly units: readonly Unit[];
  readonly bodies: Bodies;
}

const NEVER_ON_IMPORT = /^(__name__\s*==\s*.__main__.|(\w+\.)?TYPE_CHECKING)$/;
const isDefinition = ({ type }: Syntax) => /^(function|class|decorated)_definition$/.test(type);
const isImport = ({ type }: Syntax) => type.startsWith('import');

export function behaviourOf(root: Syntax): Behaviour | Unparsed {
  const misindented = misindentedLine(root);
  if (misindented) return { unparsed: `syntax error at line ${misindented}` };
  const load = emptyCode();
  const dormant = emptyCode();
  const steps: string[] = [];
  const units = new Map<string, Unit>();
  const lazyAnnotations = root.named.some(
    ({ type, text }) => type === 'future_import_statement' && text.includes('annotations'),
  );

  function declare(name: string, kind: Unit['kind'], node: Syntax, content: string): Unit {
    const lists = { decorators: [], bases: [], parameters: [], settings: [] };
    const fresh = {
      ...emptyCode(),
      ...lists,
      name,
      line: node.line,
      kind,
      fingerprint: '',
      position: '',
      isEager: false,
      hasMetaclass: false,
    };
    const unit = units.get(name) ?? units.set(name, fresh).get(name)!;
    if (kind === 'class') unit.kind = kind;
    unit.fingerprint = digest([unit.fingerprint, content]);
    unit.position += ` ${steps.length}`;
    return unit;
  }

  /** In a class's body, code that runs may use the methods before it, and may be given the class. */
  function run(node: Syntax, owner: Unit | undefined, mode: 'paths' | 'held' = 'paths') {
    steps.push(fingerprintOf([node]));
    scan(node, load, mode);
    if (owner) scan(node, owner, mode);
    if (owner && mode === 'paths') owner.isEager = true;
  }

  function evaluate(node: Syntax | undefined, owner: Unit | undefined) {
    if (!node || isLiteral(node) || (node.type === 'type' && lazyAnnotations)) return;
    run(node, owner, node.type === 'type' || onlyHoldsNames(node) ? 'held' : 'paths');
  }

  function define(statement: Syntax, owner: Unit | undefined) {
    const node = statement.get('definition') ?? statement;
    const name = qualify(owner?.name ?? '', node.get('name')!.text);
    const isClass = node.type === 'class_definition';
    const content = fingerprintOf([statement], (inner) => isClass && inner !== node && isDefinition(inner));
    const unit = declare(name, isClass ? 'class' : 'function', node, content);
    for (const { named } of statement.named.filter(({ type }) => type === 'decorator')) {
      const [decorator] = named as [Syntax];
      const dotted = dottedName(decorator.get('function') ?? decorator) ?? '?';
      const property = /^(.*)\.(setter|getter|deleter)$/.exec(dotted)?.[1];
      if (owner && property) {
        // It fails unless the property comes before it.
        const decorators = units.get(qualify(owner.name, property))?.decorators ?? [];
        if (!decorators.some((each) => each.endsWith('property'))) run(decorator, undefined);
        continue;
      }
      unit.decorators.push(dotted);
      unit.settings.push(...(decorator.get('arguments')?.text.match(/\w+=?/g) ?? []));
      scan(decorator, unit);
      if (!isLiteral(decorator)) run(decorator, undefined);
    }
    if (!isClass) {
      unit.parameters.push(...fixtureParameters(statement, owner !== undefined));
      scan(node, unit);
      for (const parameter of node.get('parameters')!.named) {
        evaluate(parameter.get('type'), owner);
        evaluate(parameter.get('value'), owner);
      }
      return evaluate(node.get('return_type'), owner);
    }
    const layout = checkedLayout(statement);
    if (layout) steps.push(layout);
    for (const base of node.get('superclasses')?.named ?? []) {
      const isKeyword = base.type === 'keyword_argument';
      if (!isKeyword)
        unit.bases.push(dottedName(base.type === 'subscript' ? base.get('value') : base) ?? '?');
      else if (!/^metaclass\s*=\s*(abc\.)?ABCMeta$/.test(base.text)) unit.hasMetaclass = true;
      scan(base, unit);
      if (!isLiteral(base)) run(base, undefined, isKeyword ? 'paths' : 'held');
    }
    for (const inner of node.get('body')!.named) visit(inner, unit);
  }

  function assign(node: Syntax, owner: Unit | undefined) {
    const [name, type, value] = [node.get('left')!.text, node.get('type'), node.get('right')];
    const isStored = !value || onlyHoldsNames(value);
    const unit = owner ?? declare(name, 'variable', node, isStored ? fingerprintOf([node]) : '');
    // An annotation alone binds nothing, so importing the name fails.
    if (!owner && !value) unit.position += ' unbound';
    evaluate(type, owner);
    if (!isStored) run(node, owner);
    else if (value && !isLiteral(value)) run(value, owner, 'held');
    for (const part of [type, value]) if (part && isStored) scan(part, unit);
  }

  function visit(node: Syntax, owner: Unit | undefined): void {
    const [only, second] = node.named;
    if (isDefinition(node)) return define(node, owner);
    if (node.type === 'pass_statement') return;
    if (node.type === 'expression_statement' && only && !second) {
      if (only.type === 'assignment' && only.get('left')!.type === 'identifier') return assign(only, owner);
      if (isLiteral(only)) return void (owner ?? declare('__doc__', 'variable', only, fingerprintOf([only])));
    }
    // An import in a class's body makes an attribute, which `self` can reach.
    if (owner && /^import/.test(node.type)) owner.paths.push(...importsOf(node).map(({ alias }) => alias));
    if (!node.named.some(({ type }) => type === 'block')) return run(node, owner);
    const neverRuns = node.type === 'if_statement' && NEVER_ON_IMPORT.test(only!.text);
    steps.push(node.type);
    for (const child of node.named) {
      if (child.type !== 'block') visit(child, owner);
      else if (neverRuns) scan(child, dormant);
      else for (const inner of child.named) visit(inner, owner);
      steps.push(`end of ${child.type}`);
    }
  }

  for (const statement of root.named) visit(statement, undefined);
  const encoding = /^(?:#.*\n)?#.*coding[:=]\s*([-\w.]+)/.exec(root.text)?.[1];
  return {
    tokens: digest([fingerprintOf([root]), encoding]),
    load: { ...withoutRepeats(load), fingerprint: digest([...steps, encoding]) },
    sureImports: root.named.filter(isImport).flatMap(importsOf),
    testImports: root.named.flatMap(sureImportsOfTest),
    dormantNames: [...new Set(dormant.names)],
    units: [...units.values()].map(withoutRepeats),
    bodies: bodiesOf(root, encoding),
  };
}
