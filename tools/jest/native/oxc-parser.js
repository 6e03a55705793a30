module.exports = globalThis.nativeRequire('oxc-parser');
