import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@nx-impact/core/model/error';
import { projectRoot } from '@nx-impact/testing/repository';
import { optionsSchema, parseOptions, readOptions } from './options';

test('a workspace without an entry, or with a bare one, has the defaults', () => {
  for (const plugins of [undefined, ['nx-impact'], [{ plugin: 'other', options: { shadow: true } }]]) {
    expect(readOptions({ plugins })).toMatchObject({ shadow: false, members: true, alwaysRun: [] });
  }
});

test("the options are those of the plugin's entry", () => {
  const plugins = ['other', { plugin: 'nx-impact', options: { ignore: ['docs/**'] } }];
  expect(readOptions({ plugins }).ignore).toEqual(['docs/**']);
});

test.each([
  [{ alwaysrun: [] }, 'unknown option "alwaysrun", did you mean "alwaysRun"?'],
  [
    { dependencies: [{ tests: ['a'], path: ['b'] }] },
    'dependencies[0]: unknown option "path", did you mean "paths"?',
  ],
  [{ shadow: 'yes' }, 'shadow: Invalid input: expected boolean'],
  [{ deferringWrappers: ['memo'] }, 'deferringWrappers[0]: expected "package#export"'],
])('%j is refused', (options, message) => {
  expect(() => parseOptions(options)).toThrow(UserError);
  expect(() => parseOptions(options)).toThrow(message);
});

test('the shipped JSON schema and the manual have every option', () => {
  const read = (path: string) => readFileSync(join(projectRoot, path), 'utf8');
  const names = Object.keys(optionsSchema.shape);
  const schema = JSON.parse(read('dist/options.schema.json'));
  expect(Object.keys(schema.properties)).toEqual(names);
  expect(schema).toMatchObject({ additionalProperties: false });
  expect(schema.required).toBeUndefined();
  expect(names.filter((name) => !read('docs/options.md').includes(`\`${name}\``))).toEqual([]);
});
