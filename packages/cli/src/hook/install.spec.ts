import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import {
  cleanEnv,
  createRepository,
  projectRoot,
  scratchFolder,
  type Files,
} from '@nx-impact/testing/repository';
import { hookNotes } from './health';
import { installHook, uninstallHook } from './install';

/** A repository with a remote, whose `nx-impact` logs how it was called and refuses a branch named `bad`. */
function setUp(files: Files = {}, folder = '.') {
  const repository = createRepository({ [`${folder}/nx.json`]: '{}', ...files }, { borrowModules: false });
  const { root, git, write } = repository;
  const log = join(scratchFolder(), 'log');
  const script = (path: string, text: string) => {
    write({ [path]: text });
    chmodSync(join(root, path), 0o755);
  };
  script(
    `${folder}/node_modules/.bin/nx-impact`,
    '#!/bin/sh\nread -r _ _ ref _\necho "nx-impact $* $ref" >>"$LOG"\n[ "$ref" != refs/heads/bad ]\n',
  );
  const remote = scratchFolder();
  git('init', '--bare', remote);
  const push = (branch: string) => {
    const options = { cwd: root, env: cleanEnv({ LOG: `${log}-${branch}` }) };
    const { status } = spawnSync('git', ['push', remote, `HEAD:refs/heads/${branch}`], options);
    return {
      status,
      calls: existsSync(`${log}-${branch}`)
        ? readFileSync(`${log}-${branch}`, 'utf8').trim().split('\n')
        : [],
    };
  };
  const read = (path: string) => readFileSync(join(root, path), 'utf8');
  return { ...repository, cwd: join(root, folder), script, push, read };
}

const husky = (cwd: string) =>
  execFileSync(process.execPath, [join(projectRoot, 'node_modules/husky/bin.js')], { cwd, env: cleanEnv() });

const check = 'nx-impact hook pre-push refs/heads/good';
const own = 'own refs/heads/good';
const ownLines = '# Prüfung\nwhile read -r _ _ ref _; do echo "own $ref" >>"$LOG"; done\nexit 0\n';

test('installing twice gives one check, which can refuse a push, and uninstalling leaves nothing', async () => {
  const { cwd, push } = setUp();
  await installHook(cwd, ['old']);
  await installHook(cwd, [`it's $(a) test`]);
  expect(push('good')).toEqual({
    status: 0,
    calls: [`nx-impact hook pre-push --target=it's $(a) test refs/heads/good`],
  });
  expect(push('bad').status).toBe(1);
  expect(await uninstallHook(cwd)).toContain('Removed');
  expect(existsSync(join(cwd, '.git/hooks/pre-push'))).toBe(false);
  expect(await uninstallHook(cwd)).toContain('Found no');
});

test('an existing hook in core.hooksPath still gets its refs, with the workspace in a subfolder', async () => {
  const { cwd, git, script, push, read } = setUp({}, 'wéb app');
  git('config', 'core.hooksPath', 'hooks');
  script('hooks/pre-push', `#!/usr/bin/env bash\n${ownLines}`);
  await installHook(cwd);
  expect(push('good')).toEqual({ status: 0, calls: [check, own] });
  await uninstallHook(cwd);
  expect(read('hooks/pre-push')).toBe(`#!/usr/bin/env bash\n${ownLines}`);
});

test('a hook in another language is set aside, still runs, and comes back', async () => {
  const { cwd, script, push, read } = setUp();
  const program = `#!/usr/bin/env node\nconst fs = require('fs');\nfs.appendFileSync(process.env.LOG, 'own ' + fs.readFileSync(0, 'utf8').split(' ')[2]);\nprocess.exit(3);\n`;
  script('.git/hooks/pre-push', program);
  await installHook(cwd);
  await installHook(cwd);
  expect(push('good')).toEqual({ status: 1, calls: [check, own] });
  await uninstallHook(cwd);
  expect(read('.git/hooks/pre-push')).toBe(program);
});

test('a Node script keeps the name that makes it a module, and finds its neighbours', async () => {
  const { cwd, git, script, push } = setUp({ 'package.json': '{ "type": "module" }' });
  git('config', 'core.hooksPath', 'hooks');
  script('hooks/own.js', `import fs from 'node:fs';\nfs.appendFileSync(process.env.LOG, '${own}');\n`);
  script('hooks/pre-push', `#!/usr/bin/env node\nimport './own.js';\n`);
  await installHook(cwd);
  expect(push('good')).toEqual({ status: 0, calls: [check, own] });
});

test('a linked dispatcher finds its scripts by its own name and folder, and nothing is left of the move', async () => {
  const { cwd, script, push } = setUp();
  script(
    'dispatch',
    '#!/bin/sh\nfor each in "$(dirname "$0")/$(basename "$0").d"/*; do "$each" || exit; done\n',
  );
  script('.git/hooks/pre-push.d/own', `#!/bin/sh\n${ownLines}`);
  symlinkSync('../../dispatch', join(cwd, '.git/hooks/pre-push'));
  const before = readdirSync(join(cwd, '.git'));
  await installHook(cwd);
  expect(push('good')).toEqual({ status: 0, calls: [check, own] });
  await uninstallHook(cwd);
  expect(readdirSync(join(cwd, '.git'))).toEqual(before);
  expect(push('later').calls).toEqual(['own refs/heads/later']);
});

test('in a hooks folder that repositories share, each has only its own check', async () => {
  const hooks = join(scratchFolder(), 'hooks');
  const [first, second] = [setUp(), setUp()];
  for (const { git } of [first, second]) git('config', 'core.hooksPath', hooks);
  await installHook(first.cwd);
  expect(second.push('bad')).toEqual({ status: 0, calls: [] });
  await installHook(second.cwd, ['unit']);
  expect(first.push('good').calls).toEqual([check]);
  await uninstallHook(first.cwd);
  expect(first.push('bad')).toEqual({ status: 0, calls: [] });
  expect(second.push('good').calls).toEqual([expect.stringContaining('--target=unit')]);
  await uninstallHook(second.cwd);
  expect(readdirSync(hooks)).toEqual([]);
});

test("without nx-impact the push is refused, and the user's empty hook outlives the check", async () => {
  const { cwd, script, write, push, read } = setUp();
  script('.git/hooks/pre-push', '#!/bin/sh\n');
  await installHook(cwd);
  write({ 'node_modules/.bin/nx-impact': null });
  expect(push('good')).toEqual({ status: 1, calls: [] });
  await uninstallHook(cwd);
  expect(read('.git/hooks/pre-push')).toBe('#!/bin/sh\n');
});

test('a check that husky has since bypassed is noticed, and uninstalled too', async () => {
  const { cwd } = setUp();
  await installHook(cwd);
  expect(await hookNotes(cwd)).toEqual([]);
  husky(cwd);
  expect(await hookNotes(cwd)).toEqual([expect.stringMatching(/\.git.hooks.pre-push never runs, as husky/)]);
  await installHook(cwd);
  expect(await hookNotes(cwd)).toEqual([]);
  await uninstallHook(cwd);
  expect(['.git/hooks', '.husky'].filter((folder) => existsSync(join(cwd, folder, 'pre-push')))).toEqual([]);
});

test('a linked hook is not written through, and a disabled one stays disabled', async () => {
  const { cwd, push, read } = setUp({ 'shared.sh': `#!/bin/sh\n${ownLines}` });
  symlinkSync('../../shared.sh', join(cwd, '.git/hooks/pre-push'));
  expect(await installHook(cwd)).not.toContain('Commit');
  expect(read('shared.sh')).not.toContain('nx-impact');
  expect(push('good')).toEqual({ status: 0, calls: [check] });
  await uninstallHook(cwd);
  expect(readlinkSync(join(cwd, '.git/hooks/pre-push'))).toBe('../../shared.sh');
});

test("under husky the check goes into the user's script, which husky does not overwrite", async () => {
  const { cwd, push, read } = setUp({ '.husky/pre-push': ownLines });
  husky(cwd);
  expect(await installHook(cwd)).toContain('Commit that file');
  husky(cwd);
  expect(push('good')).toEqual({ status: 0, calls: [check, own] });
  expect(push('bad').status).toBe(1);
  await uninstallHook(cwd);
  expect(read('.husky/pre-push')).toBe(ownLines);
});

test.each([
  '# Ours\r\npre-push:\r\n  commands:\r\n    lint:\r\n      run: eslint # quick\r\n',
  'pre-commit:\n    jobs:\n    - run: eslint\n',
])('under lefthook the check goes into its config, and comes out again: %j', async (config) => {
  const { cwd, read } = setUp({ 'lefthook.yml': config });
  await installHook(cwd);
  expect(parse(read('lefthook.yml'))['pre-push'].commands['nx-impact']).toEqual({
    files: expect.any(String),
    run: expect.stringMatching(/\{files\}.*nx-impact hook pre-push/),
    use_stdin: true,
  });
  await uninstallHook(cwd);
  expect(read('lefthook.yml')).toBe(config);
});

test.each([
  ['lefthook.yml', 'pre-push: [', 'Fix '],
  ['lefthook.yml', 'pre-push: 1', 'pre-push is not a map'],
  ['lefthook.toml', '', 'set pre-push.commands.nx-impact to'],
])('%s with %j is left alone, with advice', async (name, config, advice) => {
  const { cwd, read } = setUp({ [name]: config });
  await expect(installHook(cwd)).rejects.toThrow(advice);
  expect(read(name)).toBe(config);
});
