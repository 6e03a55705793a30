const { join } = require('node:path');

const root = join(__dirname, '../..');

/** The Jest settings that every project of this repository shares. */
module.exports = (displayName) => ({
  displayName,
  testEnvironment: join(__dirname, 'environment.js'),
  testMatch: ['<rootDir>/**/*.spec.ts'],
  setupFilesAfterEnv: [join(__dirname, 'timeout.js')],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' }, swcrc: false }],
  },
  moduleNameMapper: {
    '^@nx-impact/testing/(.*)$': join(root, 'tools/testing/$1'),
    '^@nx-impact/([^/]+)/(.*)$': join(root, 'packages/$1/src/$2'),
    '^(execa|oxc-parser)$': join(__dirname, 'native/$1.js'),
  },
});
