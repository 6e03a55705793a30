module.exports = globalThis.nativeRequire('execa');
