import { callable, type Shape, text, withMethods } from './shape';

/** Functions, constants and object literals. */
export const valueShapes: Shape[] = [
  ({ name, read }) => ({ ...callable, code: `function ${name}() { return ${read()}; }` }),
  ({ name, read }) => ({ ...callable, code: `const ${name} = () => ${read()} + ${read()};` }),
  ({ name, read }) => ({ ...callable, code: `function ${name}(_a, _b, _c, v = ${read()}) { return v; }` }),
  ({ name, read, write }) => ({ ...callable, code: `function ${name}() { ${write()}; return ${read()}; }` }),
  ({ name, read }) => ({ ...callable, code: `const ${name} = ((v) => () => v + ${read()})(${read()});` }),
  ({ name, refer }) => ({ ...callable, code: `const ${name} = ${refer('function')};` }),
  ({ name, refer }) => ({ ...callable, code: `const ${name} = ${refer('function')}.bind(null);` }),
  ({ name, refer, site }) => ({
    ...callable,
    code: `const ${name} = ${site('1', '0')} ? ${refer('function')} : ${refer('function')};`,
  }),
  ({ name, read, pick }) => ({
    ...callable,
    code: `function wrap${name}(f) { ${pick([
      'return () => f();',
      'const v = f(); return () => v;',
      'const [v] = [0].map(f); return () => v;',
      'const g = f; const v = g(); return () => v;',
      'const v = arguments[0](); return () => v;',
      'const run = () => f(); const v = run(); return () => v;',
      'const v = ({ f }).f(); return () => v;',
    ])} }\nconst ${name} = wrap${name}(() => ${read()});`,
  }),
  ({ name, read, site, write, pick }) => ({
    ...withMethods,
    code: `const pass${name} = (f) => { ${site('', 'f();')} return () => f(); };
function make${name}(given) { const early = () => (${write()}, ${read()}); ${site('', 'early();')} ${site('', 'given();')}
  return ${pick([
    `{ a: () => ${read()}, b: given, c: early }`,
    `{ a: pass${name}(() => (${write()}, ${read()})), b: pass${name}(given) }`,
    `{ a: early, b: ((v) => () => v)(given()) }`,
    `{ a: early, b: given, c: [0].map(() => ${write()}) }`,
    `{ a: early, b: given, get c() { return ${write()}; } }`,
  ])}; }
const ${name} = ${pick(['@', '{ ...@ }']).replace('@', () => `make${name}(() => (${write()}, ${read()}))`)};`,
  }),
  ({ name, read, write }) => ({
    ...callable,
    code: `const make${name} = (${name}) => ({ a: ${name}(), b: () => (${write()}, ${read()}) });
const made${name} = make${name}(() => ${read()}).b();\nconst ${name} = () => made${name};`,
  }),
  ({ name, read, site, write }) => ({
    ...callable,
    code: `const wrap${name} = (f) => { ${site('', 'f();')} return f; };
const ${name} = wrap${name}(() => (${write()}, ${read()}));`,
  }),
  ({ name, read, site }) => ({
    ...callable,
    code: `const outer${name} = ${read()};
function ${name}() { ${site('', `{ var outer${name} = 'inner'; }`)} return outer${name}; }`,
  }),
  ({ name, site }) => ({
    ...callable,
    code: `${site('', `function escape() { return 'shadowed'; }`)}\nconst ${name} = () => escape('a b');`,
  }),
  ({ name, read }) => ({ ...callable, code: `let ${name};\n${name} = () => ${read()};` }),
  ({ name, read }) => ({ ...callable, code: `if (true) { var ${name} = () => ${read()}; }` }),
  ({ name, read }) => ({
    ...callable,
    code: `var ${name} = () => ${read()};\nvar ${name} = () => ${read()};`,
  }),
  ({ name, read }) => ({
    ...callable,
    code: `function hidden${name}() { return ${read()}; }\nconst ${name} = () => eval('hid' + 'den${name}')();`,
  }),
  ({ name, read }) => ({
    code: `function ${name}() { return ${name}.extra(); }\n${name}.extra = () => ${read()};`,
    reads: [(f) => `${f}()`, (f) => `${f}.extra()`],
    writes: [(f, value) => `(${f}.extra = () => ${value})`],
  }),
  ({ name, read }) => ({ code: `function* ${name}() { yield ${read()}; }`, reads: [(f) => `[...${f}()]`] }),
  ({ name, read }) => ({ code: `const ${name} = ([s]) => s + ${read()};`, reads: [(f) => `${f}\`t\``] }),
  ({ name, readAsync }) => ({
    code: `async function ${name}() { return ${readAsync()}; }`,
    reads: [(f) => `(await ${f}())`],
    async: true,
  }),
  ({ name, read }) => ({ ...text, code: `const ${name} = ${read()};` }),
  ({ name, literal }) => ({ ...text, code: `const ${name} = ${literal()}, other${name} = ${literal()};` }),
  ({ name, read }) => ({ ...text, code: `const { x: [${name} = ${read()}] } = { x: [] };` }),
  ({ name, refer }) => ({ ...text, code: `const ${name} = \`\${{ toString: ${refer('function')} }}\`;` }),
  ({ name, site }) => ({ ...text, code: `const ${name} = ${site("'safe'", 'missingName')};` }),
  ({ name, site }) => ({
    ...text,
    code: `const from${name} = ${site("{ x: { y: 'y' } }", '{}')};\nconst ${name} = from${name}.x.y;`,
  }),
  ({ name, site }) => ({
    ...text,
    code: `const from${name} = ${site("['y']", 'null')};\nconst ${name} = [...from${name}];`,
  }),
  ({ name, site }) => {
    const lines = [`const from${name} = 'y';`, `const ${name} = from${name};`];
    return { ...text, code: site(lines.join('\n'), lines.reverse().join('\n')) };
  },
  ({ name, site }) => ({
    ...callable,
    code: `const ${name} = () => { return${site(' ', '\n')}${'`a' + site(' ', '  ') + 'b`'}; };`,
  }),
  ({ name, read, site }) => ({
    ...withMethods,
    code: `const ${name} = { a() { return ${read()}; }, b: () => ${read()}, ${site('', 'extra() {}')} };`,
  }),
  ({ name, read }) => ({
    ...withMethods,
    code: `const ${name} = { a() { return this.c(); }, b() { return ${name}.d(); }, c: () => ${read()}, d: () => ${read()} };`,
  }),
  ({ name, read }) => ({
    ...withMethods,
    code: `const ${name} = { a() { return Object.values(this).at(-1)(); }, b: () => ${read()}, c: () => ${read()} };`,
  }),
  ({ name, read, refer, site }) => ({
    ...withMethods,
    code: `const ${name} = { ...${refer('object')}, ${site('a', 'extra')}: () => ${read()} };`,
  }),
  ({ name, read, refer }) => ({
    ...withMethods,
    code: `const ${name} = { __proto__: ${refer('object')}, a() { return super.b() + ${read()}; } };`,
  }),
  ({ name, refer }) => ({
    ...withMethods,
    code: `const ${name} = { a: ${refer('function')}, ['b']: ${refer('function')} };`,
  }),
  ({ name, refer }) => ({ ...withMethods, code: `const ${name} = new Proxy(${refer('object')}, {});` }),
  ({ name, refer }) => ({
    ...withMethods,
    code: `const ${name} = new Proxy(${refer('object')}, { get: (it, key) => Reflect.get(it, key), ownKeys: (it) => Reflect.ownKeys(it) });`,
  }),
  ({ name, refer }) => ({ ...callable, code: `const { b: ${name} } = ${refer('object')};` }),
  ({ name, read, write }) => ({
    code: `const ${name} = { get g() { ${write()}; return ${read()}; }, toJSON() { return ${read()}; } };`,
    reads: [(it) => `${it}.g`, (it) => `({ ...${it} }).g`, (it) => `JSON.stringify(${it})`],
  }),
  ({ name, read, write, pick }) => ({
    ...text,
    code: `const from${name} = { get g() { ${write()}; return ${read()}; } };
const ${pick([`${name} = from${name}.g`, `{ g: ${name} } = from${name}`, `${name} = { ...from${name} }.g`])};`,
  }),
];
