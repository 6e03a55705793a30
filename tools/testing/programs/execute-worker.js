// A worker, because `vm` offers ES modules only under a flag, and a program may leave a promise rejected.
const { createContext, SourceTextModule } = require('node:vm');
const { parentPort } = require('node:worker_threads');
const { compiledLoader } = require('./compiled-loader');

const fileOf = (specifier) => specifier.replace(/^\.\/(.*)/, '$1.js');

function nativeLoader({ files }, context) {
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

async function execute(program, testFile) {
  let body;
  const context = createContext({ test: (run) => (body = run) });
  await (program.native ? nativeLoader : compiledLoader)(program, context)(testFile);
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
