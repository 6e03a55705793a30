// An ESLint rule for the layering in ARCHITECTURE.md. It sees type imports, `import()` and `require` too.
const { existsSync } = require('node:fs');
const { posix, relative, join, sep } = require('node:path');

/** Each may import only those before it. */
const LAYERS = ['core', 'runners', 'plugin', 'cli'];
const ROOT = join(__dirname, '../..');
const MODEL = 'packages/core/src/model/';

const layerOf = (path) => /^packages\/([^/]+)\//.exec(path)?.[1];

function faultOf(importer, specifier) {
  const target = specifier.startsWith('.')
    ? posix.join(posix.dirname(importer), specifier)
    : specifier.replace(/^@nx-impact\/([^/]+)/, 'packages/$1/src');
  const [from, to] = [layerOf(importer), layerOf(target)];

  if (importer.startsWith(MODEL) && !target.startsWith(MODEL) && !target.startsWith('node:')) {
    return 'The model imports nothing but itself and Node.';
  }
  if (/^(nx(\/|$)|@nx\/)/.test(target) && from !== 'plugin') return 'Only plugin imports Nx.';
  if (LAYERS.indexOf(to) > LAYERS.indexOf(from)) return `${from} lies below ${to}, and cannot import it.`;
  if (to && to !== from && !existsSync(join(ROOT, target, 'index.ts'))) {
    return `Import ${to} through the index.ts of one of its folders, which is its surface.`;
  }
  return undefined;
}

module.exports = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const importer = relative(ROOT, context.filename).replaceAll(sep, '/');
    const check = (node) => {
      const message = typeof node.value === 'string' && faultOf(importer, node.value);
      if (message) context.report({ node, message });
    };
    return {
      'Literal.source': check,
      'TSImportType > TSLiteralType.argument > Literal': check,
      'TSExternalModuleReference > Literal': check,
      'CallExpression[callee.name="require"] > Literal': check,
    };
  },
};
