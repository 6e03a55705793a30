import type { Choices } from './choices';
import type { Runner } from './generate';

/** A module, with the leaves whose names it offers. */
export interface Source {
  readonly name: string;
  readonly leaves: readonly number[];
}

const NAMES = ['call', 'text', 'object', 'list', 'Base', 'Kind'];

/** Declarations that do nothing but read an import as their module loads. `@` stands for the leaf's number. */
const READS: readonly ((name: string) => string)[] = [
  (name) => `const ${name} = { text: text@ };`,
  (name) => `const ${name} = \`a \${text@}\`;`,
  (name) => `const ${name} = call@;`,
  (name) => `const ${name} = object@.x;`,
  (name) => `const { x: ${name} } = object@;`,
  (name) => `const ${name} = [...list@];`,
  (name) => `class ${name} { static all = list@; }`,
  (name) => `class ${name} { all = list@; }`,
  (name) => `class ${name} extends Base@ {}`,
  (name) => `function ${name}() { class Inner extends Base@ {} return Inner; }`,
  (name) => `const ${name} = { [Kind@.On]: 1 };`,
  (name) => `enum ${name} { First = Kind@.On }`,
  (name) => `export { object@ as ${name} };`,
];

/** A module that imports nothing, unless an edit or the seed closes a cycle through one of `importers`. */
export function leafOf(
  choices: Choices,
  leaf: number,
  isCommonJs: boolean,
  importers: readonly string[],
): string {
  const { pick, site, below } = choices;
  const effect = below(2) === 0 ? `(globalThis.log ??= []).push('m${leaf}');` : '';
  if (isCommonJs) {
    const values = [`() => 'real'`, `'real'`, `{ x: 'real' }`, `['real']`, 'class Real {}', '{ On: 1 }'];
    return [...NAMES.map((name, index) => `exports.${name}${leaf} = ${values[index]};`), effect].join('\n');
  }
  const cycle = `import './${pick(importers)}';`;
  const object = `const object${leaf} = { x: 'real' };`;
  return [
    pick(['', site('', cycle), cycle]),
    site(`export function call${leaf}() { return 'real'; }`, `export const call${leaf} = () => 'real';`),
    `export ${site(`const text${leaf} = 'real'`, `declare const text${leaf}: string`)};`,
    site(`export ${object}`, object),
    `export const list${leaf} = ['real'];`,
    `class Base${leaf} {}`,
    `export ${site('', 'type ')}{ Base${leaf} };`,
    `export enum Kind${leaf} { Off, On }`,
    effect,
  ].join('\n');
}

/** A barrel of two leaves. An edit changes the form of an export, or the module through which it comes. */
export function barrelOf(choices: Choices, sources: readonly Source[]): { code: string; leaves: number[] } {
  const { pick, site, below } = choices;
  const first = below(3);
  const leaves = [first, (first + 1) % 3];
  const lines = leaves.map((leaf) => {
    const offering = sources.filter((source) => source.leaves.includes(leaf));
    const names = NAMES.map((name) => `${name}${leaf}`).join(', ');
    const [from, other] = [pick(offering), pick(offering)].map(({ name }) => `'./${name}'`);
    const values = (source: string) => [
      `export * from ${source};`,
      `export { ${names} } from ${source};`,
      `import { ${names} } from ${source};\nexport { ${names} };`,
    ];
    const types = [
      `export type * from ${from};`,
      `export { ${names.replace('Base', 'type Base')} } from ${from};`,
    ];
    const copies = `import * as from${leaf} from ${from};\nexport const { ${names} } = from${leaf};`;
    const form = below(3);
    const before = values(from)[form];
    return site(before, pick([values(other)[form], pick(values(from)), pick(types), copies]));
  });
  return { code: lines.join('\n'), leaves };
}

/** A module that uses one leaf in a function and in declarations, and may load an earlier user. */
export function userOf(
  choices: Choices,
  runner: Runner,
  sources: readonly Source[],
  earlier: readonly string[],
): string {
  const { pick, site, below, name } = choices;
  const leaf = below(3);
  const offering = sources.filter((source) => source.leaves.includes(leaf));
  const pickSource = () => `'./${pick(offering).name}'`;
  const imports = NAMES.map((each) => {
    const [from, other] = [pickSource(), pickSource()];
    const plain = `import { ${each}${leaf} } from ${from};`;
    const required = `const { ${each}${leaf} } = require(${from});`;
    const forms = [
      plain.replace(from, other),
      plain.replace(from, other),
      plain.replace('import', 'import type'),
      plain.replace('{', '{ type'),
      `import * as ${each}${leaf} from ${from};`,
      `import ${each}${leaf} from ${from};`,
      ...(runner === 'jest' ? [required, required] : []),
    ];
    return below(3) > 0 ? site(plain, pick(forms)) : plain;
  });
  const declarations = [0, 1, 2].map(() => {
    const declaration = pick(READS)(name('read')).replaceAll('@', `${leaf}`);
    return below(3) > 0 ? site('', declaration) : declaration;
  });
  const api = runner === 'jest' ? 'jest' : 'vi';
  const hoisted = pick([
    `${api}.mock(${pickSource()}, () => ({ call${leaf}: () => 'hoisted' }));`,
    `${api}.unmock(${pickSource()});`,
  ]);
  const injected = `const seen: string[] = [];
(Reflect as any).metadata = (_: string, value: any) => () => { seen.push(String(value?.[0]?.name)); };
@((target: any) => target)
class Service { constructor(base: Base${leaf}) {} }`;
  const injects = runner === 'jest' && below(3) === 0;
  const used = pick([`call${leaf}()`, `call${leaf}()`, `text${leaf}`, `Kind${leaf}.On`, `Base${leaf}.name`]);
  const loadsEarlier = earlier.length > 0 ? `import './${pick(earlier)}';` : '';
  return [
    loadsEarlier && pick([loadsEarlier, site('', loadsEarlier)]),
    ...imports,
    ...declarations,
    injects ? injected : '',
    `export const use = () => ${used}${injects ? ' + seen' : ''};`,
    `export function unused() {\n${site('', hoisted)}\n}`,
    site('', `export default object${leaf};`),
  ].join('\n');
}
