import { callable, instantiable, type Shape, withMethods } from './shape';

/** Classes, inheritance and instances. */
export const classShapes: Shape[] = [
  ({ name, read, site }) => ({
    ...instantiable,
    code: `class ${name} { ${site('', 'extra() {}')} a() { return ${read()}; } b() { return ${read()}; } }`,
  }),
  ({ name, read }) => ({
    ...instantiable,
    code: `class ${name} { a() { return this.#c() + this.hook(); } #c() { return ${read()}; }
  hook() { return ${read()}; } b = () => ${read()}; }`,
  }),
  ({ name, read }) => ({
    ...instantiable,
    code: `class ${name} { #c = () => ${read()}; #d = () => ${read()}; e = this.#d();
  a() { return this.#c(); } b() { return this.e; } }`,
  }),
  ({ name, read }) => ({
    ...instantiable,
    reads: [...instantiable.reads, (it) => `Object.values(new (${it})()).map((f) => f())`],
    code: `class ${name} { constructor() { this.a = this.a.bind(this); this.c = this.c.bind(this); }
  a() { return ${read()}; } b() { return ${read()}; } c() { return ${read()}; } }`,
  }),
  ({ name, read, write }) => ({
    ...instantiable,
    code: `class ${name} { f = ${read()}; constructor() { ${write()}; this.g = this.start(); }
  start() { return ${read()}; } a() { return this.f; } b() { return this.g; } }`,
  }),
  ({ name, read, write }) => ({
    ...instantiable,
    code: `class ${name} { static s = this.make(); static { ${write()}; } static make() { return ${read()}; }
  a() { return ${name}.s; } b() { return ${read()}; } }`,
  }),
  ({ name, read, site }) => ({
    ...instantiable,
    code: `const key${name} = ${site("'a'", "'b'")};
class ${name} { b() { return ${read()}; } [key${name}]() { return ${read()}; } }`,
  }),
  ({ name, read }) => ({
    ...instantiable,
    code: `class ${name} { get g() { return ${read()}; } set g(v) { this.v = v + ${read()}; }
  a() { return this.g; } b() { Object.assign(this, JSON.parse('{"\\\\u0067":1}')); return this.v; } }`,
  }),
  ({ name, read }) => ({
    ...instantiable,
    code: `class ${name} { a() { return this['on' + 'Go'](); } onGo() { return ${read()}; } b() { return ${read()}; } }`,
  }),
  ({ name, read }) => ({
    ...instantiable,
    code: `function ${name}() {}\n${name}.prototype.a = () => ${read()};
Object.assign(${name}.prototype, { b() { return ${read()}; } });`,
  }),
  ({ name, read, refer, site }) => ({
    ...instantiable,
    code: `class ${name} extends (${refer('class')}) { ${site('', `a() { return 'own'; }`)} hook() { return ${read()}; } }`,
  }),
  ({ name, read, refer }) => ({
    ...instantiable,
    code: `class ${name} extends (${refer('class')}) { b() { return super.a() + ${read()}; } start() { return ${read()}; } }`,
  }),
  ({ name, read, refer }) => ({
    ...instantiable,
    code: `const mix${name} = (Base) => class extends Base { b() { return ${read()}; } };
const ${name} = mix${name}(${refer('class')});`,
  }),
  ({ name, site }) => ({
    ...callable,
    code: `const Base${name} = ${site('class {}', '() => {}')};\nclass Unused${name} extends Base${name} {}
const ${name} = () => 'plain';`,
  }),
  ({ name, refer }) => ({ ...withMethods, code: `const ${name} = new (${refer('class')})();` }),
  ({ name, refer }) => ({
    ...withMethods,
    code: `const ${name} = Object.create(${refer('class')}.prototype);`,
  }),
  ({ name, read }) => ({
    code: `class ${name} { static a() { return this.b(); } static b() { return ${read()}; } static c() { return ${read()}; } }`,
    reads: [(it) => `${it}.a()`, (it) => `${it}.c()`, (it) => `(class extends (${it}) {}).a()`],
  }),
  ({ name, read }) => ({
    code: `class ${name} { toString() { return ${read()}; } toJSON() { return ${read()}; } valueOf() { return ${read()}; }
  toLocaleString() { return ${read()}; } [Symbol.iterator]() { return this; }
  next() { this.n = !this.n; return { done: !this.n, value: ${read()} }; } }`,
    reads: [
      (it) => `String(new (${it})())`,
      (it) => `JSON.stringify(new (${it})())`,
      (it) => `(new (${it})() + '')`,
      (it) => `[...new (${it})()]`,
    ],
  }),
  ({ name, read }) => ({
    code: `class ${name} { ownKeys() { return [String(${read()})]; } has() { return ${read()}.includes('edited'); } }`,
    reads: [
      (it) => `Reflect.ownKeys(new Proxy({}, new (${it})()))`,
      (it) => `('x' in new Proxy({}, new (${it})()))`,
    ],
  }),
  ({ name, read }) => ({
    code: `class ${name} extends Set { add() { return super.add(${read()}); } }`,
    reads: [(it) => `[...new (${it})([1])]`],
  }),
  ({ name, read }) => ({
    code: `class ${name} { then(done) { done(${read()}); } }`,
    reads: [(it) => `(await new (${it})())`],
    async: true,
  }),
];
