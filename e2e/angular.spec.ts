import { installWorkspace, pack } from './workspace';

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const angular = ['build', 'common', 'compiler', 'compiler-cli', 'core', 'platform-browser'];

const component = (name: string, type: string) => ({
  [`app/src/${name}.html`]: '{{ word }}',
  [`app/src/${name}.ts`]: `import { Component } from '@angular/core';
    @Component({ selector: 'app-${name}', templateUrl: './${name}.html' })
    export class ${type} { word = '${name}'; }`,
  [`app/src/${name}.spec.ts`]: `import { TestBed } from '@angular/core/testing';
    import { ${type} } from './${name}';
    it('shows its word, and meets nothing that another file left', () => {
      const fixture = TestBed.createComponent(${type});
      fixture.detectChanges();
      expect(fixture.nativeElement.textContent).toContain('${name}');
      expect(Reflect.get(globalThis, 'left')).toBeUndefined();
      Reflect.set(globalThis, 'left', true);
    });`,
});

// Angular 21 is the last that runs on Node 20. The project is laid out as Nx's generator lays one out.
test("init alone narrows Angular's unit-test builder", () => {
  const workspace = installWorkspace(
    {
      '.gitignore': 'node_modules\n.nx\n.angular\n',
      'package.json': json({
        name: 'workspace',
        devDependencies: {
          ...Object.fromEntries(angular.map((name) => [`@angular/${name}`, '^21.2.0'])),
          ...{ '@angular-devkit/core': '^21.2.0', '@angular-devkit/schematics': '^21.2.0' },
          'nx-impact': `file:${pack()}`,
          ...{ nx: '22.7.12', jsdom: '^27.1.0', typescript: '~5.9.3', vitest: '^4.0.8' },
        },
      }),
      'nx.json': json({ targetDefaults: { '@angular/build:unit-test': { cache: true } } }),
      'app/project.json': json({
        name: 'app',
        projectType: 'application',
        sourceRoot: 'app/src',
        targets: {
          build: {
            executor: '@angular/build:application',
            options: { tsConfig: 'app/tsconfig.spec.json' },
            configurations: { development: {} },
          },
          test: { executor: '@angular/build:unit-test' },
        },
      }),
      'app/tsconfig.spec.json': json({
        compilerOptions: {
          strict: true,
          target: 'es2022',
          module: 'preserve',
          types: ['vitest/globals'],
          skipLibCheck: true,
        },
        include: ['src/**/*.ts'],
      }),
      'app/src/unused.ts': 'export const count: number = 1;',
      ...component('cart', 'Cart'),
      ...component('menu', 'Menu'),
      ...component('page', 'Page'),
    },
    { daemon: false },
  );
  const { run, succeed, write, commit, git } = workspace;
  expect(succeed('nx', 'generate', 'nx-impact:init').output).toContain('now isolates its test files');
  commit();

  write({ 'app/src/cart.html': '<b>{{ word }}</b>', 'app/src/menu.ts': [`'menu';`, `'the menu';`] });
  const { output } = succeed('nx', 'affected', '-t', 'test', '--output-style=static');
  expect(output).toContain('running 2 of 3 test files');
  expect(output.match(/\w+(?=\.spec\.ts)/g)?.sort()).toEqual(['cart', 'menu']);

  // No test loads this file, and yet the builder fails on it.
  git('checkout', '.');
  write({ 'app/src/unused.ts': ['= 1', `= 'one'`] });
  expect(run('nx-impact', 'run')).toMatchObject({ exitCode: 1, output: expect.stringContaining('TS2322') });
});
