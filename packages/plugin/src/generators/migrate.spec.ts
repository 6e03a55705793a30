import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createNxWorkspace, jestProject, testThat, wiredNxJson } from '@nx-impact/testing/nx-commands';
import { cleanEnv, projectRoot } from '@nx-impact/testing/repository';

const read = (name: string) => JSON.parse(readFileSync(join(projectRoot, name), 'utf8'));
const { generators } = read('migrations.json');

test('no migration is for a later version than the package, which nx migrate would pass over', () => {
  const { version } = read('package.json');
  const isLater = (entry) => entry.version.localeCompare(version, 'en', { numeric: true }) > 0;
  expect(Object.values(generators).filter(isLater)).toEqual([]);
});

test('nx migrate adds recording to the wiring of the last release, and takes out allowPartialCoverage', () => {
  const migrations = Object.entries(generators).map(([name, entry]) => ({
    ...entry,
    name,
    package: 'nx-impact',
  }));
  const { root, impact } = createNxWorkspace({
    'nx.json': `// Ours\n${wiredNxJson({ allowPartialCoverage: true, alwaysRun: ['ours'] })}`,
    'migrations.json': JSON.stringify({ migrations }),
    ...jestProject('app'),
    'app/a.test.js': testThat('a', 'true'),
  });
  expect(impact('doctor')).toMatchObject({ status: 0, output: expect.stringContaining('add recording') });

  // The command `nx migrate` starts itself without end where Nx is only linked into the workspace, as it is here.
  const script = `require('nx/src/command-line/migrate/migrate')
    .executeMigrations(process.cwd(), require('./migrations.json').migrations, false, false, '', true)
    .then(({ nextSteps }) => console.log(nextSteps));`;
  const options = { cwd: root, encoding: 'utf8', env: cleanEnv({ NX_ISOLATE_PLUGINS: 'false' }) } as const;
  expect(execFileSync(process.execPath, ['--eval', script], options)).toContain('run "nx-impact record"');
  const [comment, ...lines] = readFileSync(join(root, 'nx.json'), 'utf8').split('\n');
  const { plugins, targetDefaults } = JSON.parse(lines.join('\n'));
  expect([comment, plugins[0].options]).toEqual(['// Ours', { alwaysRun: ['ours'] }]);
  expect(targetDefaults.test.outputs).toEqual(['{workspaceRoot}/.nx/impact/traces/{projectName}/test']);
  expect(impact('record').output).toContain('1 of 1 test file has a record that holds');
});
