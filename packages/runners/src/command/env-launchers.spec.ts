import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { cleanEnv, createRepository, projectRoot } from '@nx-impact/testing/repository';
import { sketchProject } from '@nx-impact/testing/sketch';
import { describeTargets, reasonOf, suiteOf } from '@nx-impact/testing/test-targets';
import { commandsOf } from './commands';
import { launchedEnv } from './launched-env';

const { root, write } = createRepository({
  'a/.env': 'V_PLAIN=base\nV_SET=base\n',
  'a/.env.local': 'V_PLAIN=local\n',
  'a/.env.ci': 'V_PLAIN=ci\r\nV_CI="with space"\r\n# V_COMMENT=1\r\n',
  'config/test.env': 'V_SET=test\nV_JOINED=${V_SET}/x\nV_FOLDER=unit\n',
  'a/values.json': '{ "V_PLAIN": 1, "V_SET": "json" }',
  'a/.env-cmdrc': '{ "one": { "V_PLAIN": "one", "V_CI": "one" }, "two": { "V_CI": "two" } }',
  'a/made.js': 'module.exports = {};',
  'a/print.js': 'console.log(JSON.stringify(process.env));',
  'a/jest.config.js': 'module.exports = { testMatch: [`**/${process.env.V_FOLDER}/*.js`] };',
  'a/unit/one.js': '',
  'a/slow/two.js': '',
});

async function commandOf(line: string) {
  const project = sketchProject('a', { test: line });
  return commandsOf(project, project.targets.test, await openSnapshot(root))[0];
}

const ours = (env: object) => Object.fromEntries(Object.entries(env).filter(([name]) => /^V_/.test(name)));

test.each([
  'dotenv',
  'dotenv -e .env.ci -e .env --',
  'dotenv -o -e .env.ci -e .env --',
  'dotenv -c --',
  'dotenv -c ci -v V_CI=flag --',
  'dotenv -e ../config/test.env -e missing --',
  'dotenv --no-expand -e ../config/test.env --',
  'V_PLAIN=before dotenv --override -- env V_SET=after',
  'env-cmd',
  'env-cmd --no-override -f ../config/test.env',
  'env-cmd --recursive --file=../config/test.env --',
  'env-cmd --fallback -f missing',
  'env-cmd -f values.json -- dotenv -e .env.ci --',
  'env-cmd -e one,two --',
])('%s gives its command the variables that the real launcher does', async (launcher) => {
  const line = `${launcher} node print.js`;
  const inherited = { V_SET: 'shell' };
  const PATH = `${join(projectRoot, 'node_modules/.bin')}:${process.env.PATH}`;
  const real = execFileSync('sh', ['-c', line], {
    cwd: join(root, 'a'),
    env: cleanEnv({ ...inherited, PATH }),
  });
  const command = await commandOf(line);
  expect(command).toMatchObject({ program: 'node', args: ['print.js'] });
  expect(launchedEnv(command, inherited, root)).toEqual(ours(JSON.parse(String(real))));
});

test.each([
  'dotenv jest --ci',
  'dotenv -p V_SET -- jest',
  'dotenv -e ../../outside.env -- jest',
  'dotenv -f .env run jest',
  'env-cmd -f made.js jest',
  'env-cmd --use-shell jest',
  'env-cmd jest -f',
])('%s is not seen through', async (line) =>
  expect((await commandOf(line)).program).toBe(line.split(' ')[0]),
);

test("a launcher's files are config, and the runner's config is loaded with their values", async () => {
  const targets = { test: 'dotenv -e ../config/test.env -- jest', 'test-script': 'env-cmd -f made.js jest' };
  const first = await describeTargets(root, { a: targets });
  expect(suiteOf(first['a:test']).tests).toEqual(['a/unit/one.js']);
  expect(suiteOf(first['a:test']).configFiles).toContain('config/test.env');
  expect(reasonOf(first['a:test-script'])).toContain('It starts env-cmd');

  write({ 'config/test.env': ['=unit', '=slow'] });
  expect(suiteOf((await describeTargets(root, { a: targets }))['a:test']).tests).toEqual(['a/slow/two.js']);
});
