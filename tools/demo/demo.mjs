// Edits one function in a copy of ./workspace, and runs the real `nx affected -t test` on it.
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
const rates = join(cwd, 'money', 'rates.js');
const edit = ['cents - (cents * percent) / 100', 'cents * (1 - percent / 100)'];
writeFileSync(rates, readFileSync(rates, 'utf8').replace(...edit));
console.log(git('diff', '--unified=1', `--color=${colours.isColorSupported ? 'always' : 'never'}`));

heading('3. Run the affected tests. Both projects are affected, so Nx alone would run all six files');
show('nx', 'affected', '-t', 'test', '--output-style=static');

heading('4. Ask what ran, what was skipped, and why');
show('nx-impact', 'select');
show('nx-impact', 'why', 'checkout/coupon.spec.js');
show('nx-impact', 'why', 'money/tax.spec.js');

console.log(`\nThe workspace is in ${relative(process.cwd(), cwd)}, for your own edits.`);
