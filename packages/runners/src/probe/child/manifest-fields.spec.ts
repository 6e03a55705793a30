import { fieldsIn } from './manifest-fields';

test.each([
  [
    `import pkg from './package.json'\nuse(pkg.name, pkg.exports.x)`,
    { 'a/package.json': ['exports', 'name'] },
  ],
  [`const pkg = require('../package.json');\nuse(pkg.name)`, { 'package.json': ['name'] }],
  [`use(require("./package.json").version)`, { 'a/package.json': ['version'] }],
])('the fields that %j uses are known', (text, fields) =>
  expect(fieldsIn([['a/config.ts', text]])).toEqual(fields),
);

test.each([
  `import pkg from './package.json'; use(pkg.name, pkg)`,
  `import pkg from './package.json'; use(pkg[key])`,
  `import pkg from './package.json'; export { pkg }`,
  `import pkg from './package.json'; use(pkg.name, readFileSync('package.json'))`,
  `import * as pkg from './package.json'; use(pkg.name)`,
  `export const pkg = require('./package.json');`,
  `const all = require('./package.json')\n  .scripts; use(all.test)`,
])('%j may use any field', (text) => expect(fieldsIn([['a/config.ts', text]])).toEqual({}));
