import { execFileSync } from 'node:child_process';
import { projectRoot } from '@nx-impact/testing/repository';

/** Lints with this repository's own config, in a process that can import it. */
const lint = `
  const eslint = new (require('eslint').ESLint)();
  const results = JSON.parse(process.argv[1]).map(([filePath, text]) => eslint.lintText(text, { filePath }));
  Promise.all(results).then((all) => console.log(JSON.stringify(all.map(([{ messages }]) => messages))));
`;

test('the linter refuses every way of importing against the layers', () => {
  const cases: [path: string, source: string, fault?: string][] = [
    ['core/src/a.ts', `import '@nx-impact/runners/runner';`, 'core lies below runners'],
    ['runners/src/a.ts', `export * from '../../plugin/src/index';`, 'runners lies below plugin'],
    ['plugin/src/a.ts', `void import('@nx-impact/cli/main');`, 'plugin lies below cli'],
    ['core/src/a.ts', `export type A = import('@nx-impact/cli/main').A;`, 'core lies below cli'],
    ['cli/src/a.ts', `require('nx/src/utils');`, 'Only plugin imports Nx'],
    ['runners/src/a.ts', `export type { Tree } from '@nx/devkit';`, 'Only plugin imports Nx'],
    ['core/src/model/a.ts', `import '../snapshot/git';`, 'The model imports nothing'],
    ['core/src/model/a.ts', `import './graph'; import 'node:path';`],
    ['plugin/src/a.ts', `import '@nx/devkit'; import '@nx-impact/core/model';`],
    ['plugin/src/a.ts', `import '@nx-impact/core/model/graph';`, 'Import core through the index.ts'],
  ];
  const files = JSON.stringify(cases.map(([path, source]) => [`packages/${path}`, source]));
  const output = execFileSync(process.execPath, ['--eval', lint, files], {
    cwd: projectRoot,
    encoding: 'utf8',
  });
  expect(JSON.parse(output)).toMatchObject(
    cases.map(([, , fault]) => (fault ? [{ severity: 2, message: expect.stringContaining(fault) }] : [])),
  );
});
