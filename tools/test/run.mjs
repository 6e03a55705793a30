// `npm test`: installs the programs that the specs need, and runs Jest with the arguments that it was given.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { installPrograms, testEnvironment } from './programs.mjs';

const missing = installPrograms();
const notes = missing.map(({ name, conda, debian, suites }) => {
  const ways = [conda && 'micromamba', debian && 'apt-get as root'].filter(Boolean).join(' or ');
  return `Left out ${suites.join(' and ')}: ${name} is missing, and could not be installed with ${ways}.`;
});

if (notes.length > 0 && process.env.CI) {
  console.error([...notes, 'In CI, every suite has to run.'].join('\n'));
  process.exit(1);
}

const jest = createRequire(import.meta.url).resolve('jest/bin/jest');
const ignored = missing.flatMap(({ suites }) => suites).map((suite) => `--testPathIgnorePatterns=${suite}`);
const { status } = spawnSync(process.execPath, [jest, ...process.argv.slice(2), ...ignored], {
  env: testEnvironment(),
  stdio: 'inherit',
});
for (const note of notes) console.error(note);
process.exit(status ?? 1);
