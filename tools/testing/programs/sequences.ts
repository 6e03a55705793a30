// Many generated programs share one repository, each in a folder of its own, so that one start of a runner serves all.
import { join } from 'node:path';
import { recordedTask } from '../recorded-run';
import { createInstalledRepository } from '../installed';
import { projectRoot, scratchFolder } from '../repository';
import { execute } from './execute';
import { generateProgram, type Program, type Runner } from './generate';
import { SWC } from './real-runners';
import { describeMiss } from './search';
import { generateWiring } from './wiring';

const generate = (seed: number, edit?: number): Program =>
  (seed % 2 === 0 ? generateWiring : generateProgram)(seed, edit);

export function runnerOf(seed: number): Runner {
  const { runner, native } = generate(seed);
  return runner ?? (native ? 'vitest' : 'jest');
}

/** A test passes while it observes what it did in its first run. That is kept outside the workspace. */
const setupFor = (folder: string) => `import { existsSync, readFileSync, writeFileSync } from 'node:fs';
const declare = globalThis.test;
globalThis.test = (body) => declare('observes', async () => {
  const kept = ${JSON.stringify(folder)} + '/' + expect.getState().testPath.split('/').slice(-2).join('-');
  const observed = String(await body());
  if (!existsSync(kept)) writeFileSync(kept, observed);
  expect(observed).toBe(readFileSync(kept, 'utf8'));
});`;

const COMMANDS = { jest: 'jest', vitest: 'vitest run' };
const STARTS = {
  jest: [
    process.execPath,
    join(projectRoot, 'node_modules/jest/bin/jest.js'),
    '--runInBand',
    '--no-watchman',
  ],
  vitest: [process.execPath, join(projectRoot, 'node_modules/vitest/vitest.mjs'), 'run'],
};
const CONFIGS = {
  jest: {
    'app/jest.config.js': `module.exports = require('nx-impact/jest/record').withNxImpact(${JSON.stringify({
      transform: { '\\.[jt]s$': ['@swc/jest', SWC] },
      testRegex: 'p\\d+/t\\d+\\.[jt]s$',
      setupFilesAfterEnv: ['<rootDir>/setup.js'],
      cacheDirectory: '<rootDir>/../.nx/jest',
    })});`,
  },
  vitest: {
    'app/vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
export default { plugins: [nxImpact()], cacheDir: '../.nx/vite', test: { globals: true, include: ['p*/t[0-9]*.{js,ts}'], setupFiles: ['setup.js'], pool: 'threads', maxWorkers: 1, minWorkers: 1 } };`,
  },
};

/** Three edits of a program. The first and the last are ones that some test observes, if a few tries find any. */
async function editsOf(seed: number): Promise<Program[]> {
  const original = generate(seed);
  const results = (await execute(original)).join();
  const edits: Program[] = [];
  for (let step = 0, tries = 0; edits.length < 3; step++) {
    const edited = generate(seed, (seed + step * 7) % original.sites);
    const isWanted = edits.length === 1 || ++tries % 8 === 0 || (await execute(edited)).join() !== results;
    if (isWanted) edits.push(edited);
  }
  return edits;
}

/** One edit on top of another. Where both are to one file, the later stands. */
function stacked(original: Program, first: Program, second: Program): Program {
  const changed = Object.entries(second.files).filter(([path, text]) => text !== original.files[path]);
  return { ...first, files: { ...first.files, ...Object.fromEntries(changed) } };
}

/** Records, edits, runs what is selected, edits again, and switches branches. Gives each failure that was skipped. */
export async function searchSequences(seeds: readonly number[], runner: Runner) {
  const originals = seeds.map((seed) => generate(seed));
  const filesOf = (programs: readonly Program[]) =>
    Object.fromEntries(
      programs.flatMap(({ files }, index) =>
        Object.entries(files).map(([path, text]) => [`app/p${index}/${path}`, text]),
      ),
    );
  const repository = createInstalledRepository({
    ...CONFIGS[runner],
    'app/setup.js': setupFor(scratchFolder()),
    ...filesOf(originals),
  });
  const task = recordedTask(repository.root, COMMANDS[runner]);
  const found = { misses: [] as string[], failures: 0, skippedByRecord: 0 };

  /** Runs these files, and gives those that passed. Only the files in `kept` leave a record. */
  async function run(files: readonly string[], kept: (file: string) => boolean): Promise<Set<string>> {
    const { traces, output } = task.run([
      ...STARTS[runner],
      ...files.map((file) => file.replace('app/', '')),
    ]);
    if (traces.length === 0) throw new Error(`${runner} left no trace: ${output.slice(-2000)}`);
    await task.seal(
      traces.map((trace) => ({ ...trace, files: trace.files.filter(({ file }) => kept(file)) })),
    );
    return new Set(
      traces.flatMap((trace) => trace.files.flatMap(({ file, result }) => (result === 'passed' ? file : []))),
    );
  }
  const green = await run([], () => true);

  async function visit(branch: string, programs: readonly Program[]): Promise<void> {
    repository.git('checkout', '--quiet', '-B', branch, branch === 'b' ? 'main' : 'HEAD');
    repository.commit(filesOf(programs));
    const decisions = (await task.judge()).decisions.filter(({ file }) => green.has(file));
    const selected = new Set(decisions.flatMap(({ file, decision }) => (decision.runs ? file : [])));
    const spared = decisions.flatMap(({ file, decision }) =>
      !decision.runs && decision.by === 'record' ? file : [],
    );
    const asked = [...selected, ...spared];
    const passed = asked.length > 0 ? await run(asked, (file) => selected.has(file)) : new Set();
    found.failures += asked.length - passed.size;
    found.skippedByRecord += spared.length;

    for (const [index, after] of programs.entries()) {
      const before = originals[index];
      // The quick executor stands in for the runner where a test was skipped on proof, and where it loads modules alike.
      const [old, now] = after.native ? [[], []] : [await execute(before), await execute(after)];
      after.tests.forEach((test, place) => {
        const file = `app/p${index}/${test}`;
        const fails = spared.includes(file)
          ? !passed.has(file)
          : old[place] !== undefined && old[place] !== now[place];
        if (fails && green.has(file) && !selected.has(file))
          found.misses.push(`Seed ${seeds[index]} on ${branch}: ${describeMiss({ before, after, test })}`);
      });
    }
  }

  const edits: Program[][] = [];
  for (const seed of seeds) edits.push(await editsOf(seed));
  await visit(
    'a',
    edits.map(([first]) => first),
  );
  await visit(
    'a',
    edits.map(([first, second], index) => stacked(originals[index], first, second)),
  );
  await visit(
    'b',
    edits.map(([, second, third], index) => stacked(originals[index], second, third)),
  );
  return found;
}
