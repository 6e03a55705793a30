import { callable, type Context, type Shape, text } from './shape';

/** State that modules share. */
export const stateShapes: Shape[] = [
  ({ name, peek }) => ({ ...text, code: `const ${name} = ${peek()};` }),
  ({ name, peek }) => ({ code: `class ${name} { static x = ${peek()}; }`, reads: [(it) => `${it}.x`] }),
  ({ name, literal }) => ({
    code: `const ${name} = [${literal()}];`,
    reads: [(list) => `${list}.join()`, (list) => `[...${list}]`],
    writes: [
      (list, value) => `${list}.push(${value})`,
      (list, value) => `((it) => it.unshift(${value}))(${list})`,
    ],
  }),
  ({ name }) => ({
    code: `const ${name} = new Map();`,
    reads: [(map) => `[...${map}.values()].map((f) => f())`],
    writes: [(map, value) => `${map}.set(${map}.size, () => ${value})`],
  }),
  ({ name, literal }) => ({
    code: `const ${name} = { x: ${literal()}, deep: { y: ${literal()} } };`,
    reads: [(it) => `${it}.x`, (it) => `${it}.deep.y`, (it) => `JSON.stringify(${it})`],
    writes: [
      (it, value) => `(${it}.x = ${value})`,
      (it, value) => `(${it}.deep.y += ${value})`,
      (it) => `delete ${it}.x`,
    ],
  }),
  ({ name, literal }) => ({
    code: `let state${name} = ${literal()};
const ${name} = { get: () => state${name}, set(v) { state${name} = v + ${literal()}; } };`,
    reads: [(it) => `${it}.get()`],
    writes: [(it, value) => `${it}.set(${value})`],
  }),
  ({ name, literal }) => ({
    code: `class ${name} { static all = []; constructor(v) { ${name}.all.push(v + ${literal()}); } }`,
    reads: [(it) => `${it}.all.join()`],
    writes: [(it, value) => `new (${it})(${value})`],
  }),
  ({ name, literal }) => ({
    code: `const ${name} = { set v(v) { this.kept = v + ${literal()}; } };`,
    reads: [(it) => `${it}.kept`],
    writes: [(it, value) => `(${it}.v = ${value})`],
  }),
  ({ name, site }) => ({
    ...callable,
    code: `let n${name} = 0;\nconst ${name} = () => (n${name} += ${site('1', '2')});`,
  }),
  ({ name, read }) => ({
    code: `let ${name} = ${read()};\nconst change${name} = () => { ${name} = ${read()}; };\nchange${name}();`,
    reads: [(value) => value],
  }),
  ({ name }) => ({
    ...callable,
    code: `const ${name} = () => globalThis.shared${name} + ''.shared${name};`,
    writes: [
      (_, value) => `(globalThis.shared${name} = ${value})`,
      (_, value) => `(String.prototype.shared${name} = ${value})`,
    ],
  }),
];

/** Statements that act while their module loads, often in a disguise. `name` is free to declare. */
export const effects: ((context: Context) => string)[] = [
  ({ write }) => `${write()};`,
  ({ write, site }) => site('', `${write()};`),
  ({ write, site }) => {
    const both = [`${write()};`, `${write()};`];
    return site(both.join('\n'), both.reverse().join('\n'));
  },
  ({ name, write }) => `const ${name} = ${write()};`,
  ({ name, write }) => `const ${name} = { x: [${write()}] };`,
  ({ name, write }) => `const ${name} = { [(${write()}, 'k')]() {} };`,
  ({ name, write }) => `const { ${name} = ${write()} } = {};`,
  ({ name, write }) => `const ${name} = /* @__PURE__ */ (() => ${write()})();`,
  ({ name, write }) => `const ${name} = [0].map(() => ${write()});`,
  ({ name, write }) => `const ${name} = new Promise(() => ${write()});`,
  ({ name, write }) => `const ${name} = Array.from([0], () => ${write()});`,
  ({ name, write }) => `const ${name} = new Set({ *[Symbol.iterator]() { ${write()}; } });`,
  ({ name, write }) => `function* g${name}() { ${write()}; }\nconst ${name} = [...g${name}()];`,
  ({ name, write }) =>
    `const o${name} = { valueOf() { ${write()}; return 1; } };\nconst ${name} = -o${name};`,
  ({ name, write }) =>
    `const o${name} = { toString() { ${write()}; return ''; } };\nconst ${name} = { [o${name}]: 1 };`,
  ({ name, write }) => `const t${name} = () => ${write()};\nconst ${name} = t${name}\`\`;`,
  ({ name, write }) => `class ${name} { static x = ${write()}; }`,
  ({ name, write }) => `class ${name} { [(${write()}, 'k')]() {} }`,
  ({ name, write }) => `class C${name} { x = ${write()}; }\nconst ${name} = new C${name}();`,
  ({ name, write }) => `class C${name} { static get g() { ${write()}; } }\nconst ${name} = C${name}.g;`,
  ({ name, write, site }) => `const ${name} = ${site('false', 'true')};\nif (${name}) ${write()};`,
  ({ name, write }) => `function ${name}() { ${write()}; }\nfor (const f of [${name}]) f();`,
  ({ name, write, site }) => `const ${name} = ${site('() => ', '')}${write()};`,
  ({ name, write }) => `const ${name} = Promise.resolve().then(() => ${write()});`,
  ({ name, write }) => `const ${name} = (async () => { ${write()}; })();`,
  ({ name, refer }) => `const ${name} = ${refer('function')}();`,
  ({ name, refer }) => `const ${name} = new (${refer('class')})();`,
  ({ name, refer }) => `const ${name} = Object.freeze(${refer('object')});`,
  ({ name, read }) =>
    `function ${name}() { if (String(${read()}).includes('edited')) throw new Error(); }\n${name}();`,
];
