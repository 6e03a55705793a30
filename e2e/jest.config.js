module.exports = require('../tools/jest/project-config')('e2e');
