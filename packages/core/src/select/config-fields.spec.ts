import { check } from '@nx-impact/testing/selection';

const files = { 'package.json': '{ "name": "old", "version": "1.0.0" }', 'a.spec.ts': '' };
const configFiles = ['package.json'];

test.each<[[string, string], Record<string, string[]>, string[]]>([
  [['1.0.0', '1.0.1'], { 'package.json': ['version'] }, ['a']],
  [['1.0.0', '1.0.1'], { 'package.json': ['name'] }, []],
  [['1.0.0', '1.0.1'], {}, ['a']],
])('the edit %j, under a config that uses %j, selects %j', (edit, configFields, selects) =>
  check({ files, change: { 'package.json': edit }, suite: { configFiles, configFields }, selects }),
);
