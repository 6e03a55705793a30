import { check } from '@nx-impact/testing/selection';

/** Each source uses the export `NAME`: the one that changes, and then the other. */
const scenario = (source: string) => ({
  files: {
    'lib.js': 'exports.one = () => 1;\nexports.two = () => 2;',
    'whole.js': `module.exports = require('./lib');`,
    'named.js': `exports.one = require('./lib').one;\nexports.two = require('./lib').two;`,
    'one.spec.js': source.replaceAll('NAME', 'one'),
    'two.spec.js': source.replaceAll('NAME', 'two'),
  },
  change: { 'lib.js': ['=> 1', '=> 3'] as [string, string] },
});

test.each([
  `var lib = require('./lib');\nuse(lib.NAME);`,
  `let lib;\nbeforeEach(async () => { lib = await import('./lib'); });\nuse(() => lib.NAME);`,
  `let NAME;\nbeforeEach(() => { ({ NAME } = require('./lib')); });`,
  `use(createRequire(import.meta.url)('./lib').NAME);`,
  `use(require('./whole').NAME);`,
  `use(require('./named').NAME);`,
])('%s is followed name by name', (source) => check({ ...scenario(source), selects: ['one'] }));

test.each([
  `use(() => { let lib; return (lib ??= require('./lib')); });`,
  `let lib;\nbeforeEach(() => { lib = import('./lib'); });\nuse(() => lib.then(use));`,
  `let lib = require('fs');\nbeforeEach(() => { lib = require('./lib'); });\nuse(() => lib.one);`,
])('%s lets the module escape', (source) => check({ ...scenario(source), selects: ['one', 'two'] }));
