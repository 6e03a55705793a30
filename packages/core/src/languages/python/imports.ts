import type { Import } from '../tree-sitter/facts';
import type { Syntax } from '../tree-sitter/syntax';

export type PythonImport = Pick<Import, 'specifier' | 'path' | 'alias'>;

const dotted = (node: Syntax) => node.text.replace(/[\s\\]/g, '');

/** The text of a string that has no interpolation. */
export function plainString(node: Syntax | undefined): string | undefined {
  if (node?.type !== 'string' || node.named.some(({ type }) => type === 'interpolation')) return undefined;
  return node.named.find(({ type }) => type === 'string_content')?.text ?? '';
}

/** For an import statement, or a call of `import_module` or `__import__`. */
export function importsOf(node: Syntax): PythonImport[] {
  if (node.type === 'call') {
    const specifier = plainString(node.get('arguments')?.named[0]);
    return specifier ? [{ specifier, path: [], alias: '' }] : [];
  }
  const from = node.get('module_name');
  if (from && node.named.some(({ type }) => type === 'wildcard_import')) {
    return [{ specifier: dotted(from), path: [], alias: '*' }];
  }
  return node.all('name').flatMap((item) => {
    const name = dotted(item.get('name') ?? item);
    const alias = item.get('alias')?.text;
    if (from) return [{ specifier: dotted(from), path: [name], alias: alias ?? name }];
    if (alias || !name.includes('.')) return [{ specifier: name, path: [], alias: alias ?? name }];
    // `import a.b` loads `a.b`, and binds `a`.
    const top = name.split('.')[0]!;
    return [
      { specifier: name, path: [], alias: '' },
      { specifier: top, path: [], alias: top },
    ];
  });
}
