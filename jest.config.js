module.exports = {
  projects: ['<rootDir>/packages/*', '<rootDir>/tools', '<rootDir>/e2e'],
  maxWorkers: 2,
  testSequencer: '<rootDir>/tools/jest/sequencer.js',
};
