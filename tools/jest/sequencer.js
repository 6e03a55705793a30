const { default: Sequencer } = require('@jest/test-sequencer');

const installs = ({ path }) => Number(path.endsWith('affected.spec.ts'));

/** The spec that installs real workspaces takes the longest, and Jest would judge it by its small size. */
module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => installs(b) - installs(a));
  }
};
