const { createRequire } = require('node:module');
const { TestEnvironment } = require('jest-environment-node');

/** Jest's own `require` cannot load ES modules, so the files in `native/` borrow Node's. */
module.exports = class extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.nativeRequire = createRequire(__filename);
  }
};
