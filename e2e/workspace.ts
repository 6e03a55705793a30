import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import {
  cleanEnv,
  createRepository,
  projectRoot,
  scratchFolder,
  type Files,
} from '@nx-impact/testing/repository';

/** The tarball that would be published, from the current build. */
export function pack(): string {
  const folder = scratchFolder();
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder];
  return join(folder, execaSync('npm', args, { cwd: projectRoot }).stdout.split('\n').at(-1)!);
}

/** A project with two functions in one file, and a test file for each that records when it runs. */
export function projectSources(name: string, style: 'commonjs' | 'module'): Files {
  const imports = (names: string, from: string) =>
    style === 'module' ? `import { ${names} } from '${from}';` : `const { ${names} } = require('${from}');`;
  const spec = (operation: string, result: number) => `${imports('appendFileSync', 'node:fs')}
    ${imports(operation, './math.js')}
    test('${operation}', () => {
      appendFileSync(process.env.RAN_LOG, '${name}/${operation} ');
      expect(${operation}(6, 3)).toBe(${result});
    });`;
  return {
    [`libs/${name}/math.js`]: `function add(a, b) { return a + b; }
      function divide(a, b) { return a / b; }
      ${style === 'module' ? 'export' : 'module.exports ='} { add, divide };`,
    [`libs/${name}/add.spec.js`]: spec('add', 9),
    [`libs/${name}/divide.spec.js`]: spec('divide', 2),
  };
}

/** A git repository with its own packages from the registry, and a task cache of its own. */
export function installWorkspace(files: Files, { daemon }: { daemon: boolean }) {
  const repository = createRepository(files, { borrowModules: false });
  const home = scratchFolder();
  const log = join(home, 'ran.log');
  const env = cleanEnv({
    RAN_LOG: log,
    NX_DAEMON: String(daemon),
    // On a busy machine, plugin workers miss the deadlines that Nx gives them. Nx 22 cannot lift them all.
    NX_PLUGIN_NO_TIMEOUTS: 'true',
    NX_ISOLATE_PLUGINS: String(daemon),
    NX_CACHE_DIRECTORY: join(home, 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(home, 'data'),
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_prefer_offline: 'true',
  });

  const run = (program: string, ...args: string[]) => {
    writeFileSync(log, '');
    const options = { cwd: repository.root, env, extendEnv: false, stdin: 'ignore', all: true } as const;
    const { exitCode, all } = execaSync(program, args, { ...options, preferLocal: true, reject: false });
    return { exitCode, output: all, ran: readFileSync(log, 'utf8').split(' ').filter(Boolean).sort() };
  };
  /** Throws with the output, which a failed comparison of exit codes would not show. */
  const succeed = (program: string, ...args: string[]) => {
    const result = run(program, ...args);
    if (result.exitCode !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${result.output}`);
    return result;
  };
  succeed('npm', 'install', '--ignore-scripts');
  repository.commit();
  return { ...repository, run, succeed };
}
