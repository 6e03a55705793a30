import { describeTrace } from '@nx-impact/testing/traces';
import { createInstalledRepository } from '@nx-impact/testing/installed';
import { runPlanned } from '@nx-impact/testing/planned-run';
import { readTraces, removeTraces } from '../../record';

const JEST = 'jest/bin/jest.js';
const passes = (body: string, before = '') => `${before}\ntest('it', async () => { ${body} });`;
const children = `const cp = require('child_process'); const node = process.execPath;`;

const repository = createInstalledRepository({
  '.gitignore': 'node_modules\n.nx\n*.log\ncoverage\nbuilt\ntmp\n',
  'package.json': '{}',
  'jest.config.js': `module.exports = {
    filter: 'nx-impact/jest/record',
    cacheDirectory: '<rootDir>/node_modules/.cache/jest',
    transform: { '\\\\.ts$': '@swc/jest', '\\\\.tpl$': '<rootDir>/tools/inline.js' },
    testEnvironment: '<rootDir>/tools/environment.js',
    testRunner: '<rootDir>/tools/framework.js',
    globalSetup: '<rootDir>/tools/setup.js',
    setupFiles: ['<rootDir>/tools/first.js'],
  };`,
  'tools/setup.js': `module.exports = () => { require('fs').readFileSync('data/global.txt'); };`,
  'tools/environment.js': `require('fs').readFileSync('data/environment.txt');
    module.exports = require('jest-environment-node').TestEnvironment;`,
  'tools/framework.js': `module.exports = (...args) => {
    args[2].global.ownFramework = true;
    return require('jest-circus/runner').default(...args);
  };`,
  'tools/inline.js': `exports.process = (name) => {
    require('fs').readFileSync('data/tsconfig.json');
    return { code: 'module.exports = ' + require('fs').readFileSync(name) };
  };`,
  'data/tsconfig.json': '{}',
  'tools/first.js': `function early() { return 'in early'; }\nfunction late() { return 'in late'; }\nearly();`,
  'tools/tool.js': `const commands = {
    greet() { console.log('in greet'); process.exit(0); },
    wait() { require('fs').readFileSync('data/child.txt'); console.log('in wait'); setInterval(() => {}, 1000); },
    env() { console.log(JSON.stringify(structuredClone([process.env, process.execArgv]), null, 0 * 'in env'.length)); },
    post() { require('worker_threads').parentPort.postMessage(['in post', process.execArgv]); },
  };\ncommands[process.argv[2]]();`,
  'src/price.ts': `export class Price {
    static of = () => 'in of';
    field = () => 'in field';
    static made() { return 'in made'; }
    last = 1;
    constructor() { 'in constructor'.length; }
  }
  export const outer = () => ['in outer', () => 'in inner'];
  export function unused(): string { return 'é😀 in unused'; }\n`.replaceAll('\n', '\r\n'),
  'src/sent.js': 'exports.sent = () => 1;',
  'src/text.tpl': 'data/inlined.txt',
  ...Object.fromEntries(
    ['global', 'environment', 'read', 'child', 'inlined'].map((name) => [`data/${name}.txt`, '1']),
  ),
  'built/out.txt': 'made earlier',
  'built/appended.txt': '',

  'functions.test.js': passes(
    `const { Price, outer } = require('./src/price'); Price.made(); outer(); expect(ownFramework).toBe(true);`,
  ),
  'again.test.js': passes(`new (require('./src/price').Price)().field(); require('./src/text.tpl');`),
  'profiled.test.js': passes(`
    const session = new (require('inspector').Session)();
    session.connect(); session.post('Profiler.enable'); session.disconnect();
    require('./src/price').outer()[1]();
    require('v8').setFlagsFromString('--expose-gc'); require('vm').runInNewContext('gc')();`),
  'files.test.js': passes(`
    const fs = require('fs');
    await fs.promises.readFile('data/read.txt'); fs.readFileSync('built/out.txt'); fs.readdirSync('src');
    try { fs.realpathSync.native('data/unreal.txt'); } catch {}
    fs.existsSync('data/none.txt'); try { require('./src/' + 'later'); } catch {}
    fs.mkdirSync('tmp', { recursive: true });
    const own = fs.mkdtempSync('tmp/own'); fs.writeFileSync(own + '/a', ''); fs.readFileSync(own + '/a');
    fs.appendFileSync('built/appended.txt', '');
    fs.mkdirSync('tmp/made'); fs.readdirSync('tmp/made'); fs.rmSync('tmp/made', { recursive: true });
    require('child_process').execSync('git init --quiet && git status', { cwd: own });
    process.env.WANTED; process.env.OWN = '1'; process.env.OWN; String(require('./src/sent').sent);`),
  'unchanged.test.js': passes(
    `const fs = require('fs');
    const spies = [[fs, 'statSync'], [fs, 'openSync'], [require('path'), 'resolve'], [cp, 'spawnSync']].map(
      ([owner, name]) => jest.spyOn(owner, name));
    const options = { env: { ONLY: 'this' }, encoding: 'utf8' };
    fs.existsSync(__dirname + '/data/other.txt');
    const { stdout } = cp.spawnSync(node, [__dirname + '/tools/tool.js', 'env'], options);
    expect(spies.map((spy) => spy.mock.calls.length)).toEqual([0, 0, 0, 1]);
    expect(spies[3].mock.calls[0][2]).toEqual({ env: { ONLY: 'this' }, encoding: 'utf8' });
    expect(JSON.parse(stdout)).toEqual([{ ONLY: 'this' }, []]);
    expect(JSON.stringify([{ ...process.env }, process.execArgv])).not.toMatch(/TICKET|--require/);
    expect(String(Function.prototype.toString)).toBe('function toString() { [native code] }');
    try { fs.readFileSync('none'); } catch (error) { expect(error.stack).not.toMatch(/dist.jest-|Proxy/); }`,
    children,
  ),
  'shell.test.js': passes(`cp.execSync('cd tools && node tool.js greet 2>&1');`, children),
  'killed.test.js': passes(
    `const child = cp.spawn(node, ['tools/tool.js', 'wait']);
    await new Promise((resolve) => child.stdout.once('data', resolve));
    child.kill('SIGKILL');`,
    children,
  ),
  'thread.test.js': passes(`
    const worker = new (require('worker_threads').Worker)('./tools/tool.js', { argv: ['post'] });
    const { once } = require('events');
    const [[said]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
    expect(said[1]).toEqual([]);
    require('child_process').execSync('node --version');`),
  'served.test.js': passes(`
    const server = require('http').createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await require('events').once(server, 'listening');
    await fetch('http://127.0.0.1:' + server.address().port); server.closeAllConnections(); server.close();`),
  'gaps.test.js': passes(
    `cp.execSync('node -e 0 && cat data/read.txt'); cp.execSync('git status'); cp.execSync('node -r wasi -e 0', { stdio: 'ignore' });
    cp.execFileSync('env', ['-i', node, '-e', '0']); new (require('oxc-resolver').ResolverFactory)();
    await new Promise((resolve) => require('net').connect(__dirname + '/tmp/none.sock').on('error', resolve));`,
    children,
  ),
  'addon.test.js': passes(`expect(require('oxc-resolver').ResolverFactory.name).toBe('ResolverFactory');`),
  'addon-again.test.js': passes(`
    const { ResolverFactory } = require('oxc-resolver');
    const made = ResolverFactory.default();
    expect([made instanceof ResolverFactory, made.constructor === ResolverFactory]).toEqual([true, true]);`),
  'lone.test.js': `describe('d', () => { test.only('a', () => {}); });`,
  'only.test.js': `test.only('a', () => {}); test('b', () => {});`,
  'skips.test.js': `test('a', () => {}); test.skip('b', () => {});`,
  'retried.test.js': `jest.retryTimes(1); let tries = 0; test('a', () => expect(++tries).toBe(2));`,
  'fails.test.js': passes('expect(1).toBe(2);'),
});

function record(...args: string[]) {
  removeTraces(repository.root);
  const { output } = runPlanned(repository, [JEST, ...args], {}, 'none');
  const traces = readTraces(repository.root);
  return { output, traces, ...(traces[0] && describeTrace(repository.root, traces[0])) };
}

// The later runs find every module in Jest's cache.
describe.each([
  ['in band', ['--runInBand']],
  ['in processes, with Babel coverage', ['--maxWorkers=2', '--workerIdleMemoryLimit=2G', '--coverage']],
  ['with V8 coverage', ['--runInBand', '--coverage', '--coverageProvider=v8']],
])('%s', (_, args) => {
  let run;
  beforeAll(() => void (run = record(...args)));

  test('only a file that passed whole at the first attempt has passed', () => {
    expect(run.output).toMatch(/Test Suites: 1 failed, 16 passed/);
    const others = Object.entries(run.files).filter(([, { result }]) => result !== 'passed');
    expect(Object.keys(run.files).filter((name) => name !== 'profiled')).toHaveLength(16);
    expect(Object.fromEntries(others.map(([name, { result }]) => [name, result]))).toEqual({
      only: 'partial',
      retried: 'partial',
      fails: 'failed',
    });
  });

  test('each file has the functions that it ran, from its setup files on', () => {
    expect(run.files.functions.ran).toEqual(['early', 'made', 'outer']);
    expect(run.files.again.ran).toEqual(['constructor', 'early', 'field']);
  });

  test("a test's own profiler loses no function", () => {
    // Where the user's coverage holds V8's counters, they cannot be started again.
    const expected = args.includes('--coverageProvider=v8') ? undefined : ['early', 'inner', 'outer'];
    expect(run.files.profiled?.ran).toEqual(expected);
  });

  test('a file has what it read, listed and looked for, and not what it wrote or Jest loaded', () => {
    expect(run.files.functions).toMatchObject({ reads: [], listings: [], gaps: [] });
    expect(run.files.files).toMatchObject({
      reads: ['built/out.txt', 'data/read.txt', 'src/sent.js'],
      listings: ['src'],
      probes: expect.arrayContaining([
        'data/none.txt',
        'data/unreal.txt',
        'src/later.ts',
        '__snapshots__/files.test.js.snap',
      ]),
      ignored: {
        'read built/out.txt': expect.any(String),
        'probe data/none.txt': 'absent',
        'probe tmp/made': 'absent',
      },
      gaps: [],
    });
    expect(run.files.files.variables).toContain('WANTED');
    expect(run.files.files.variables).not.toContain('OWN');
  });

  test('what global setup, the environment and a transformer read counts too', () => {
    expect(run.common.reads).toEqual(expect.arrayContaining(['data/environment.txt', 'data/global.txt']));
    expect(run.common.sources).toEqual(expect.arrayContaining(['tools/inline.js', 'tools/setup.js']));
    expect(run.common.gaps).toEqual([]);
    expect(run.files.again.reads).toContain('data/inlined.txt');
  });

  test('a tsconfig that a transformer reads along with a module is a setting of all files', () => {
    expect(run.common.reads).toContain('data/tsconfig.json');
    expect(run.files.again.reads).not.toContain('data/tsconfig.json');
  });

  test('children are followed, and all that a killed one loaded counts as having run', () => {
    expect(run.files.shell).toMatchObject({ ran: ['early', 'greet'], gaps: [] });
    expect(run.files.thread).toMatchObject({ ran: ['early', 'post'], gaps: [] });
    expect(run.files.killed).toMatchObject({
      ran: ['early', 'env', 'greet', 'post', 'wait'],
      reads: ['data/child.txt'],
      gaps: [],
    });
  });

  test('what cannot be followed is named', () => {
    expect(run.files.served.gaps).toEqual([]);
    expect(run.files.gaps.gaps.map(({ note }) => note)).toEqual([
      'starts cat',
      'starts git',
      'starts env',
      expect.stringMatching(/^calls a native addon of @oxc-resolver/),
      'connects to a server that it did not start',
      'uses node:wasi',
    ]);
  });

  test('a native addon is a gap only for the files that call it', () => {
    expect(run.files.addon).toMatchObject({ result: 'passed', gaps: [] });
    expect(run.files['addon-again']).toMatchObject({ result: 'passed', gaps: [{ kind: 'addon' }] });
  });

  test('the trace has no absolute path and no source text', () => {
    expect(JSON.stringify(run.traces)).not.toMatch(new RegExp(`${repository.root}|in unused|made earlier`));
  });
});

test('worker threads record too', () => {
  const { files } = record(
    '--maxWorkers=2',
    '--workerThreads',
    '--workerIdleMemoryLimit=2G',
    'functions',
    'again',
  );
  expect([files.functions.ran, files.again.ran]).toEqual([
    ['early', 'made', 'outer'],
    ['constructor', 'early', 'field'],
  ]);
});

test('a sandbox is still freed, and a run under a name filter is partial', () => {
  const { files, output } = record('--detectLeaks', '--testNamePattern=it', 'functions');
  expect(output).toMatch(/Test Suites: 1 passed/);
  expect(files.functions.result).toBe('partial');
});
