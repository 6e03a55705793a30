// The rules for dependency-cruiser. A cycle counts even if only types or an `import()` close it.
module.exports = {
  forbidden: [
    { name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'describing-knows-no-diff',
      severity: 'error',
      from: { path: 'javascript/dependencies/' },
      to: { path: '/select/' },
    },
  ],
  options: {
    includeOnly: '^packages/',
    exclude: '\\.spec\\.ts$',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
