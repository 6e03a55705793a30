import type { Choices } from './choices';
import type { Behaviour } from './shape';

export interface Module {
  readonly name: string;
  readonly format: 'esm' | 'cjs';
  readonly head: string[];
  readonly body: string[];
  hasDefault?: boolean;
}

/** A value that a module exports as `path[0]`. The rest of the path leads to it through properties. */
export interface Export extends Behaviour {
  readonly module: Module;
  readonly path: readonly string[];
  /** Its binding in that module. */
  readonly local?: string;
}

/** Makes a binding of the module an export of it, and returns the export's path. */
export function exportBinding(
  { pick, name }: Choices,
  module: Module,
  code: string,
  local: string,
): string[] {
  const alias = name('as');
  const inline = code.replace(
    new RegExp(`^((?:async )?function\\*?|class|const|let) ${local}\\b`, 'm'),
    'export $&',
  );
  const forms: [string, ...string[]][] =
    module.format === 'esm'
      ? [
          [inline === code ? `${code}\nexport { ${local} };` : inline, local],
          [`${code}\nexport { ${local} };`, local],
          [`${code}\nexport { ${local} as ${alias} };`, alias],
          module.hasDefault
            ? [`${code}\nexport const ${alias} = { ${local} };`, alias, local]
            : [`${code}\nexport default ${local};`, 'default'],
        ]
      : [
          [`${code}\nexports.${local} = ${local};`, local],
          [`${code}\nmodule.exports.${alias} = ${local};`, alias],
          [`${code}\nObject.assign(module.exports, { ${local} });`, local],
          [
            `${code}\nObject.defineProperty(exports, '${local}', { enumerable: true, get: () => ${local} });`,
            local,
          ],
          [`${code}\nexports['${alias.slice(0, 1)}' + '${alias.slice(1)}'] = ${local};`, alias],
        ];
  const [statements, ...path] = pick(forms);
  module.hasDefault ||= path[0] === 'default';
  module.body.push(statements);
  return path;
}

/** An expression for an export within `module`, with whatever import that needs. */
export function importValue(
  { pick, name }: Choices,
  module: Module,
  from: Export,
  canAwait: boolean,
): string {
  const [key, ...rest] = from.path;
  const [source, id] = [`'./${from.module.name}'`, name('i')];
  const computed = `['${key.slice(0, 1)}' + '${key.slice(1)}']`;
  const imports = [
    [`import { ${key} as ${id} } from ${source};`, id],
    [`import { ${key} as ${id} } from ${source};`, id],
    [`import { ${key} as ${id} } from ${source};`, id],
    [`import * as ${id} from ${source};`, `${id}.${key}`],
    [
      `import * as ${id} from ${source};`,
      pick([`${id}${computed}`, `((ns) => ns.${key})(${id})`, `({ ...${id} }).${key}`]),
    ],
    ...(from.module.format === 'cjs' ? [[`import ${id} from ${source};`, `${id}.${key}`]] : []),
  ];
  const requires = [
    [`const { ${key}: ${id} } = require(${source});`, id],
    [`const ${id} = require(${source});`, pick([`${id}.${key}`, `${id}${computed}`])],
    [`const ${id} = require(${source}).${key};`, id],
    [`const { ...${id} } = require(${source});`, `${id}.${key}`],
    ['', `require(${source}).${key}`],
    ['', `require('./' + ${pick([`'${from.module.name}'`, `['${from.module.name}'][0]`])}).${key}`],
  ];
  const awaited = [
    ['', `(await import(${source})).${key}`],
    ['', `(await import(${source}).then((ns) => ns.${key}))`],
    ['', `(await import(${source}).then(({ ${key}: it }) => it))`],
    ['', `(await Promise.all([import(${source})]))[0].${key}`],
  ];
  const [statement, expression] = pick([
    ...(module.format === 'esm' ? imports : requires),
    ...(canAwait ? awaited : []),
  ]);
  module.head.push(statement);
  return [expression, ...rest].join('.');
}

/** Fills a new module that passes an export on, and returns its path there. An edit may point it at `other`. */
export function reexport(
  { pick, name, site }: Choices,
  barrel: Module,
  from: Export,
  other: Export,
): string[] {
  const [key, ...rest] = from.path;
  const [source, alias] = [`'./${from.module.name}'`, name('re')];
  const otherSource = `'./${other.module.name}'`;
  const star = `export * from ${source};`;
  const forms: string[][] =
    barrel.format === 'esm'
      ? [
          [
            site(
              `export { ${key} as ${alias} } from ${source};`,
              `export { ${other.path[0]} as ${alias} } from ${otherSource};`,
            ),
            alias,
          ],
          [`import { ${key} as it } from ${source};\nexport { it as ${alias} };`, alias],
          [`export * as ${alias} from ${source};`, alias, key],
          [`import * as ${alias} from ${source};\nexport { ${alias} };`, alias, key],
          [`import * as ns from ${source};\nexport const { ${key}: ${alias} } = ns;`, alias],
          ...(key === 'default'
            ? []
            : [
                [`${site(star, '')}\n${site('', `export * from ${otherSource};`)}`, key],
                [`${star}\n${site('', `export const ${key} = () => 'shadowed';`)}`, key],
                [`${star}\nexport * from ${otherSource};`, key],
              ]),
        ]
      : [
          [`module.exports = require(${site(source, otherSource)});`, key],
          [`module.exports = { ...require(${otherSource}), ...require(${source}) };`, key],
          [`module.exports = { ${alias}: require(${source}) };`, alias, key],
          [`const { ${key}: ${alias} } = require(${source});\nmodule.exports = { ${alias} };`, alias],
          [`exports.${alias} = require(${source}).${key};\n${site('', 'module.exports = {};')}`, alias],
          [`exports.first = require(${source}).${key};\nexports.${alias} = exports.first;`, alias],
          [`const self = exports;\nself.${alias} = require(${source}).${key};`, alias],
          [`module.exports = { get ${alias}() { return require(${source}).${key}; } };`, alias],
        ];
  const [statements, ...path] = pick(forms);
  barrel.body.push(statements);
  return [...path, ...rest];
}
