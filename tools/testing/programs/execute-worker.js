// A worker, because `vm` offers ES modules only under a flag, and a program may leave a promise rejected.
const { createContext, Script, SourceTextModule } = require('node:vm');
const { parentPort } = require('node:worker_threads');
const { transformSync } = require('@swc/core');

const fileOf = (specifier) => specifier.replace(/^\.\/(.*)/, '$1.js');
const compiled = new Map();

function compile(source) {
  if (!compiled.has(source)) {
    const options = { swcrc: false, jsc: { target: 'es2022' }, module: { type: 'commonjs' } };
    const { code } = transformSync(source, options);
    compiled.set(source, new Script(`(function (module, exports, require) {${code}\n})`));
  }
  return compiled.get(source);
}

/** As Jest loads modules by default. */
function compiledLoader(files, context) {
  const modules = new Map();
  return function load(specifier) {
    const file = fileOf(specifier);
    if (!modules.has(file)) {
      const module = { exports: {} };
      modules.set(file, module);
      compile(files[file]).runInContext(context).call(module.exports, module, module.exports, load);
    }
    return modules.get(file).exports;
  };
}

function nativeLoader(files, context) {
  const modules = new Map();
  let linking = Promise.resolve();
  const moduleOf = (specifier) => {
    const file = fileOf(specifier);
    if (!modules.has(file)) {
      modules.set(file, new SourceTextModule(files[file], { context, importModuleDynamically: load }));
    }
    return modules.get(file);
  };
  async function load(specifier) {
    const module = moduleOf(specifier);
    await (linking = linking.then(() => module.status === 'unlinked' && module.link(moduleOf)));
    await module.evaluate();
    return module;
  }
  return load;
}

async function execute({ files, native }, testFile) {
  let body;
  const context = createContext({ test: (run) => (body = run) });
  await (native ? nativeLoader : compiledLoader)(files, context)(testFile);
  await new Promise(setImmediate);
  return String(await body());
}

let rejected;
process.on('unhandledRejection', () => (rejected = true));
parentPort.on('message', async (program) => {
  const results = [];
  for (const testFile of program.tests) {
    rejected = false;
    const result = await execute(program, testFile).catch(() => undefined);
    await new Promise(setImmediate);
    results.push(rejected ? undefined : result);
  }
  parentPort.postMessage(results);
});
