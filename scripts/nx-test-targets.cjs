// An Nx plugin that gives every workspace project a `test` target, so that a new project needs no set-up.
const { dirname } = require('node:path');

const TEST = { command: 'node launcher/scripts.mjs test {projectRoot}/ --passWithNoTests' };

exports.createNodes = [
  '{apps,libs}/*/package.json',
  (files) => files.map((file) => [file, { projects: { [dirname(file)]: { targets: { test: TEST } } } }]),
];
