// Makes two edits in a copy of ./workspace, and runs the real `nx affected -t test` after each.
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';
import colours from 'picocolors';

const project = fileURLToPath(new URL('../..', import.meta.url));
// Inside the project, so that Node finds the project's own Nx and Vitest.
const cwd = join(project, 'tmp', 'demo');
const programs = { nx: ['nx'], 'nx-impact': [process.execPath, join(project, 'dist', 'cli.js')] };
const outer = Object.entries(process.env).filter(([name]) => !/^(NX_|GIT_)/.test(name));
const env = {
  ...Object.fromEntries(outer),
  NX_DAEMON: 'false',
  NX_CACHE_DIRECTORY: join(cwd, '.nx', 'cache'),
};
const options = { cwd, env, extendEnv: false, preferLocal: true };

const git = (...args) => execaSync('git', args, options).stdout;
const heading = (text) => console.log(`\n${colours.bold(colours.cyan(text))}`);

function show(name, ...args) {
  console.log(colours.dim(`\n$ ${name} ${args.join(' ')}`));
  const [program, ...first] = programs[name];
  execaSync(program, [...first, ...args], { ...options, stdio: ['ignore', 'inherit', 'inherit'] });
}

function edit(file, before, after) {
  const path = join(cwd, file);
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(before, () => after),
  );
  console.log(git('diff', '--unified=1', `--color=${colours.isColorSupported ? 'always' : 'never'}`, file));
}

function commit(message) {
  git('add', '--all');
  const settings = ['user.name=demo', 'user.email=demo@example.com', 'commit.gpgsign=false'];
  git(...settings.flatMap((setting) => ['-c', setting]), 'commit', '--no-verify', '--message', message);
}

rmSync(cwd, { recursive: true, force: true });
cpSync(join(project, 'tools', 'demo', 'workspace'), cwd, { recursive: true });
writeFileSync(join(cwd, '.gitignore'), 'node_modules\n.nx\n');
mkdirSync(join(cwd, 'node_modules'));
symlinkSync(project, join(cwd, 'node_modules', 'nx-impact'), 'junction');
git('init', '--initial-branch=main');

heading('1. Wire nx-impact into a workspace with two projects and six test files');
show('nx', 'generate', 'nx-impact:init');
commit('Start');

heading('2. Edit one function');
edit('money/rates.js', 'cents - (cents * percent) / 100', 'cents * (1 - percent / 100)');

heading('3. Ask what can observe the edit, and why');
show('nx-impact', 'select');
show('nx-impact', 'why', 'checkout/coupon.spec.js');
show('nx-impact', 'why', 'money/tax.spec.js');

heading('4. Run the affected tests. Both projects are affected, so Nx alone would run all six files');
show('nx', 'affected', '-t', 'test', '--output-style=static');

heading('5. Those two now have records of what they did. Record the other four');
show('nx-impact', 'record', '--', '--output-style=static');

heading('6. Edit a second function, which the test of the receipt could reach, but never runs');
edit('money/format.js', "'(' + formatCents(cents) + ')'", '`(${formatCents(cents)})`');

heading('7. The code alone says that four files can observe the two edits. Their records leave one');
show('nx-impact', 'select', '--no-records');
show('nx', 'affected', '-t', 'test', '--output-style=static');
show('nx-impact', 'why', 'checkout/receipt.spec.js');

console.log(`\nThe workspace is in ${relative(process.cwd(), cwd)}, for your own edits.`);
