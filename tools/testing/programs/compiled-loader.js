// Loads modules compiled to CommonJS, as Jest does by default, with as much of Jest's and Vitest's mocking as the
// generated programs use. `real-runners.ts` runs the same programs without this imitation.
const { Script } = require('node:vm');
const { transformSync } = require('@swc/core');

const compiled = new Map();
const HOISTED_BY_VITEST = /^vi\.(un)?mock\(.*$/gm;

function compile(file, source, runner) {
  const key = `${runner} ${file.slice(-3)} ${source}`;
  if (!compiled.has(key)) {
    const hoisted = (source.match(HOISTED_BY_VITEST) ?? []).join('\n').replace(/async |await /g, '');
    const syntax = file.endsWith('.ts') ? 'typescript' : 'ecmascript';
    const transform = { legacyDecorator: true, decoratorMetadata: true, hidden: { jest: true } };
    const jsc = { target: 'es2022', parser: { syntax, decorators: true }, transform };
    const options = { swcrc: false, jsc, module: { type: 'commonjs' } };
    const { code } = transformSync(source.replace(HOISTED_BY_VITEST, ''), options);
    // Vitest lets a spy replace an export.
    const body = runner === 'vitest' ? code.replaceAll('enumerable: true', '$&, configurable: true') : code;
    const text = `(function (module, exports, require, jest, vi) {${hoisted && `'use strict'; ${hoisted}\n`}${body}\n})`;
    compiled.set(key, new Script(text));
  }
  return compiled.get(key);
}

/** Vitest throws when code touches a name that a factory did not give. */
function strictly(exports) {
  return new Proxy(exports, {
    get(target, name) {
      if (name === '__esModule') return true;
      if (name in target || name === 'then' || typeof name === 'symbol') return target[name];
      throw new Error(`The mock has no ${name}.`);
    },
  });
}

function automock(value) {
  if (typeof value === 'function') return function mock() {};
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return [];
  return Object.fromEntries(Object.getOwnPropertyNames(value).map((name) => [name, automock(value[name])]));
}

exports.compiledLoader = function compiledLoader({ files, runner }, context) {
  const modules = new Map();
  const factories = new Map();
  const mocks = new Map();
  const fileOf = (specifier) => {
    const stem = specifier.replace(/^\.\//, '');
    return [stem, `${stem}.ts`, `${stem}.js`].find((file) => file in files);
  };

  function actual(specifier) {
    const file = fileOf(specifier);
    if (!modules.has(file)) {
      const module = { exports: {} };
      modules.set(file, module);
      const run = compile(file, files[file], runner).runInContext(context);
      run.call(module.exports, module, module.exports, load, api, api);
    }
    return modules.get(file).exports;
  }

  function makeMock(specifier) {
    const factory = factories.get(specifier);
    const manual = specifier.replace('./', './__mocks__/');
    if (!factory) return fileOf(manual) ? actual(manual) : automock(actual(specifier));
    const made = factory(() => actual(specifier));
    return runner === 'vitest' ? strictly(made) : made;
  }

  function load(specifier) {
    if (!factories.has(specifier)) return actual(specifier);
    if (!mocks.has(specifier)) mocks.set(specifier, makeMock(specifier));
    return mocks.get(specifier);
  }

  const api = {
    mock: (specifier, factory) => factories.set(specifier, factory),
    unmock: (specifier) => factories.delete(specifier),
    requireActual: actual,
    spyOn: (object, name) => ({
      mockReturnValue: (value) => Object.defineProperty(object, name, { value: () => value }),
    }),
  };
  return load;
};
