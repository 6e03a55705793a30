// The rule for dependency-cruiser. A cycle counts even if only types or an `import()` close it.
module.exports = {
  forbidden: [{ name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } }],
  options: {
    includeOnly: '^packages/',
    exclude: '\\.spec\\.ts$',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
