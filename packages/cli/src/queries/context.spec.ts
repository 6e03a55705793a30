import { createNxWorkspace } from '@nx-impact/testing/nx-commands';
import type { Files } from '@nx-impact/testing/repository';

const project = (name: string, command: string) => ({
  [`${name}/project.json`]: JSON.stringify({ name, targets: { test: { command, options: { cwd: name } } } }),
});

/** Both JavaScript projects have the same paths, which their runners print without the project's folder. */
function javascript(name: string, imports: (name: string) => string, exports: string): Files {
  const calm = Array.from({ length: name === 'jest' ? 34 : 1 }, (_, i) => [
    `${name}/src/calm${i}.spec.js`,
    `test('calm', () => {});`,
  ]);
  return {
    ...Object.fromEntries(calm),
    [`${name}/src/noisy.js`]: `function noisy() { console.error(new Error('expected')); }\n${exports} { noisy };`,
    [`${name}/src/noisy.spec.js`]: `${imports('noisy')}\ntest('noisy', () => noisy());`,
    [`${name}/src/total.js`]: `function total() {\n  throw new Error('broken');\n}\n${exports} { total };`,
    [`${name}/src/total.spec.js`]: `${imports('total')}\ntest('sums', () => total());\ntest('fine', () => {});`,
  };
}

const { nx, impact, write } = createNxWorkspace({
  'nx.json': '{ "neverConnectToCloud": true }',
  ...project('jest', 'jest --runInBand --coverage --coverageReporters=text'),
  'jest/jest.config.js': 'module.exports = { transform: {} };',
  ...javascript('jest', (name) => `const { ${name} } = require('./${name}.js');`, 'module.exports ='),
  ...project('vite', 'vitest run --config vitest.config.mjs'),
  'vite/vitest.config.mjs': 'export default { test: { globals: true } };',
  ...javascript('vite', (name) => `import { ${name} } from './${name}.js';`, 'export'),
  ...project('py', 'pytest -rA'),
  'py/noisy.py': `import warnings\ndef noisy():\n    print(__file__ + ':3')\n    warnings.warn('old')\n`,
  'py/test_noisy.py': 'from noisy import noisy\ndef test_noisy():\n    noisy()\n',
  'py/total.py': `def total():\n    raise ValueError('broken')\n`,
  'py/test_total.py': 'from total import total\ndef test_sums():\n    total()\n',
  ...project('go', 'go test -v -vet=off ./...'),
  'go/go.mod': 'module example.com/shop\ngo 1.21\n',
  'go/noisy_test.go': 'package shop\nimport "testing"\nfunc TestNoisy(t *testing.T) { t.Log("hello") }\n',
  'go/total.go': 'package shop\nfunc Total() {\n\tpanic("broken")\n}\n',
  'go/total_test.go':
    'package shop\nimport "testing"\nfunc TestSums(t *testing.T) { t.Log("about to"); Total() }\n',
});

function contextOf(log: string, ...flags: string[]) {
  write({ 'ci.log': log });
  const { output } = impact(['context --trace ci.log --json', ...flags].join(' '));
  const { files } = JSON.parse(output);
  return files.map(({ file, lines, evidence, shown }) => [file, lines, evidence, shown].join(' ').trim());
}

const failures = [
  'go/total_test.go 3 failing-test',
  'jest/src/total.spec.js 2 failing-test',
  'py/test_total.py 3 failing-test',
  'vite/src/total.spec.js 2 failing-test',
  'jest/src/total.js 2 failure-frame',
  'py/total.py 2 failure-frame',
  'vite/src/total.js 2 failure-frame',
  'go/total.go 3 failure-frame',
];

describe("Nx's log of Jest, Vitest, pytest and Go, each with one failure among passes that print traces", () => {
  let log: string;
  beforeAll(() => void (log = nx('run-many -t test --output-style=static').output));

  test('gives the failing tests, then their frames, and nothing that passed', () => {
    expect(log.match(/ PASS .*spec/g)).toHaveLength(35);
    expect(contextOf(log)).toEqual(failures);
  });

  test('has them all within a small budget', () =>
    expect(contextOf(log, '--max-tokens 500')).toEqual(failures.map((line) => `${line} source`)));

  test('reads the same as a CI server stores it', () => {
    const stored = log
      .replace(/^> nx run/gm, '##[group]❌ > nx run')
      .replace(/^/gm, '2026-01-01T10:00:00.1234567Z ');
    expect(contextOf(stored.replaceAll('\n', '\r\n'))).toEqual(failures);
  });

  // Nx's own stream is cut wherever a pipe happens to be read, so the lines of the real log are mixed here.
  test('reads the same when the tasks are streamed at once', () => {
    const tasks = log.split(/^> nx run /m).slice(1);
    const numbered = tasks.flatMap((task) =>
      task.split('\n').map((line, turn) => ({ turn, line: `${task.split(':')[0]}: ${line}` })),
    );
    const mixed = numbered.sort((a, b) => a.turn - b.turn).map(({ line }) => line);
    expect(contextOf(mixed.join('\n'))).toEqual(failures);
  });
});
