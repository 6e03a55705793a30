import type { Files } from '@nx-impact/testing/repository';
import { check } from '@nx-impact/testing/selection';

const json = JSON.stringify;
const projects = [{ root: 'app' }, { root: 'db' }];
const installed = (name: string, code = '', manifest: object = { version: '1.0.0' }): Files => ({
  [`node_modules/${name}/package.json`]: json({ name, ...manifest }),
  [`node_modules/${name}/index.js`]: code,
});
const importing = (specifier: string): string => `import { Kind } from '${specifier}';\nuse(Kind);`;

describe('Prisma', () => {
  const main = (output = '') =>
    `datasource db {\r\n}\r\ngenerator client {\r\n  provider = "prisma-client-js"\r\n  ${output && `output = "${output}"`}\r\n}\r\nenum Kind { A }\r\n`;
  const files = {
    '.gitignore': 'node_modules\n.nx\nclient\n',
    ...installed('@prisma/client'),
    ...installed('adapter', '', { version: '1.0.0', peerDependencies: { '@prisma/client': '*' } }),
    'db/main/schema.prisma': main(),
    'db/main/models/user.prisma': 'model User {}',
    'db/logs/schema.prisma': main('../../node_modules/@acme/logs'),
    'db/local/schema.prisma': main('../../app/client'),
    'prisma.config.ts': `import { schema } from './db/where';\nexport default { schema };`,
    'package.json': json({ scripts: { postinstall: 'npm run db:client', 'db:client': 'prisma generate' } }),
    'db/where.ts': `export const schema = 'db/main';`,
    'app/direct.spec.ts': importing('@prisma/client'),
    'app/hidden.spec.ts': importing('.prisma/client'),
    'app/adapted.spec.ts': importing('adapter'),
    'app/logs.spec.ts': importing('@acme/logs'),
    'app/local.spec.ts': importing('./client'),
    'app/idle.spec.ts': '',
  };
  const byDefault = ['direct', 'hidden', 'adapted'];

  test.each<[string, Files, string[]]>([
    ['a schema', { 'db/main/schema.prisma': ['{ A }', '{ B }'] }, byDefault],
    ['one file of a schema', { 'db/main/models/user.prisma': null }, byDefault],
    ['a schema with an output in node_modules', { 'db/logs/schema.prisma': ['{ A }', '{ B }'] }, ['logs']],
    ['a schema with an ignored output', { 'db/local/schema.prisma': ['{ A }', '{ B }'] }, ['local']],
    ['what the config imports', { 'db/where.ts': ['main', 'logs'] }, [...byDefault, 'logs', 'local']],
    ['other code', { 'db/prisma/service.ts': '' }, []],
  ])('a change to %s selects the tests that load what is generated from it', (_, change, selects) =>
    check({ files, projects, change, selects }),
  );

  test('types that are generated count only where they are checked', async () => {
    const scenario = {
      projects,
      files: {
        'db/schema.prisma': main(),
        'app/typed.spec.ts': `import type { Kind } from '@prisma/client';\nconst kind: Kind = 'A';`,
        'app/idle.spec.ts': '',
      },
      change: { 'db/schema.prisma': main().replace('{ A }', '{ B }') },
    };
    await check({ ...scenario, modules: { typeChecks: 'loaded-files' }, selects: ['typed'] });
    await check({ ...scenario, selects: [] });
  });
});

describe('an install script', () => {
  const files = {
    ...installed('named'),
    ...installed('stray', '', {}),
    ...installed('published'),
    'package.json': json({
      scripts: { prepare: 'husky', postinstall: 'npm run make', make: 'node tools/make.js', lint: 'a' },
    }),
    'tools/make.js': `require('./write')(join(root, 'node_modules', 'named', 'index.js'), read('db/models'));`,
    'tools/write.js': 'module.exports = () => {};',
    'db/models/user.ts': 'export const a = 1;',
    'db/api.graphql': '',
    'app/named.spec.ts': importing('named'),
    'app/stray.spec.ts': importing('stray'),
    'app/published.spec.ts': importing('published'),
  };

  test.each<[string, Files, string[]]>([
    ['its command', { 'package.json': ['make.js', 'make.js --all'] }, ['named', 'stray']],
    ['what it imports', { 'tools/write.js': ['{}', '1'] }, ['named', 'stray']],
    ['source that it names', { 'db/models/user.ts': ['1', '2'] }, ['named', 'stray']],
    ['data', { 'db/api.graphql': 'type A' }, ['named', 'stray']],
    [
      'other source, prose and another script',
      { 'db/b.ts': '', 'README.md': '', 'package.json': ['"a"', '"b"'] },
      [],
    ],
  ])('a change to %s selects the tests that load what it may write', (_, change, selects) =>
    check({ files, projects, change, selects }),
  );
});

test.each<[string, string[]]>([
  ['gen', ['client']],
  ['api:generate', ['client']],
  ['codegen-api', ['client']],
  ['agenda', []],
])('the schema of a script named %s selects %j', (name, selects) =>
  check({
    projects,
    files: {
      '.gitignore': '.nx\nmade\n',
      'package.json': json({ scripts: { [name]: 'openapi db/api.yaml -o app/made' } }),
      'db/api.yaml': '',
      'app/client.spec.ts': importing('./made/client'),
      'app/idle.spec.ts': '',
    },
    change: { 'db/api.yaml': 'a: 1' },
    selects,
  }),
);
