// Small Nx workspaces in which a project depends on something in one of many ways, with an edit that breaks it.
import fc from 'fast-check';
import { jestProject, testThat, wiredNxJson, type JestProject } from './nx-commands';
import type { Files } from './repository';

/** A way in which the project `app` can be broken. */
interface Weakness {
  readonly files: Files;
  readonly project?: JestProject;
  readonly options?: object;
  /** The edit that breaks it. */
  readonly fault: Files;
}

const VALUE = `exports.value = () => 'good';\nexports.unused = () => 0;\n`;
const breaks = (file: string): Files => ({ [file]: [`'good'`, `'bad'`] });
const calls = (from: string) => testThat('calls', `require('${from}').value() === 'good'`);
const reads = (path: string) =>
  testThat('reads', `require('fs').readFileSync(${path}, 'utf8').includes('good')`);
const checks = (file: string) => ({ command: `grep -q good ${file}`, cache: true });
const library = (targets: object = {}): Files => ({
  'lib/project.json': JSON.stringify({ name: 'lib', targets }),
  'lib/value.js': VALUE,
});
const ON_LIB = [{ projects: ['lib'], target: 'build' }];

const WEAKNESSES: Record<string, Weakness> = {
  'its own code': {
    files: { 'app/value.js': VALUE, 'app/a.test.js': calls('./value') },
    fault: breaks('app/value.js'),
  },
  'an import of a library': {
    files: { ...library(), 'app/a.test.js': calls('../lib/value') },
    fault: breaks('lib/value.js'),
  },
  'a file that it names': {
    files: { 'data/rows.txt': `'good'`, 'app/a.test.js': reads(`'../data/rows.txt'`) },
    fault: breaks('data/rows.txt'),
  },
  'a file in runAllOn': {
    files: { 'data/rows.txt': `'good'`, 'app/a.test.js': reads(`atob('${btoa('../data/rows.txt')}')`) },
    options: { runAllOn: ['data'] },
    fault: breaks('data/rows.txt'),
  },
  'a declared dependency': {
    files: { ...library(), 'app/a.test.js': reads(`atob('${btoa('../lib/value.js')}')`) },
    options: { dependencies: [{ tests: ['app/a.*'], paths: ['lib/*.js'] }] },
    fault: breaks('lib/value.js'),
  },
  'its own build': {
    files: { 'app/value.js': VALUE },
    project: { test: { dependsOn: ['build'] }, targets: { build: checks('app/value.js') } },
    fault: breaks('app/value.js'),
  },
  "a library's build": {
    files: library({ build: checks('lib/value.js') }),
    project: { test: { dependsOn: ON_LIB } },
    fault: breaks('lib/value.js'),
  },
  "a whole target on a library's output": {
    files: library({ build: { command: 'mkdir -p dist && cp lib/value.js dist' } }),
    project: { targets: { e2e: { ...checks('dist/value.js'), cache: false, dependsOn: ON_LIB } } },
    fault: breaks('lib/value.js'),
  },
  'a generated test': {
    files: { 'app/value.js': VALUE, 'app/template': calls('./value') },
    project: {
      test: { dependsOn: ['make'] },
      targets: { make: { command: 'cp app/template app/a.made.test.js' } },
    },
    fault: breaks('app/value.js'),
  },
  'its last test': { files: {}, fault: { 'app/idle.test.js': null } },
  'its coverage': {
    files: {
      'app/value.js': VALUE,
      'app/a.test.js': calls('./value'),
      'app/b.test.js': testThat('b', `!!require('./value')`),
    },
    project: { config: { collectCoverage: true, coverageThreshold: { global: { functions: 50 } } } },
    fault: { 'app/a.test.js': null },
  },
};

/** Edits that break nothing, and make the project affected or fill the cache for it. */
const HARMLESS: Record<string, Files> = {
  nothing: {},
  prose: { 'app/README.md': 'Notes' },
  'another test': { 'app/idle.test.js': ['(true)', '(!false)'] },
  'another project': { 'other/other.test.js': ['(true)', '(!false)'] },
};

export const workspaceWithChange = fc
  .record({
    weakness: fc.constantFrom(...Object.entries(WEAKNESSES)),
    edit: fc.constantFrom(...Object.entries(HARMLESS)),
    /** Whether Nx is told that `app` depends on the library, if there is one. */
    hasEdge: fc.boolean(),
    isCached: fc.boolean(),
  })
  .map(
    ({
      weakness: [name, { files, project = {}, options, fault }],
      edit: [editName, harmless],
      hasEdge,
      isCached,
    }) => ({
      description: `${name}, after an edit to ${editName}, ${JSON.stringify({ hasEdge, isCached })}`,
      files: {
        '.gitignore': 'node_modules\n.nx\n*.log\ncoverage\ndist\n*.made.test.js\n',
        'nx.json': wiredNxJson(options),
        ...jestProject('app', {
          ...project,
          test: { ...project.test, cache: isCached },
          implicitDependencies: hasEdge && 'lib/project.json' in files ? ['lib'] : [],
        }),
        'app/idle.test.js': testThat('idle', 'true'),
        ...jestProject('other', { targets: { e2e: { command: 'true' } } }),
        'other/other.test.js': testThat('other', 'true'),
        ...files,
      },
      harmless,
      fault,
    }),
  );
