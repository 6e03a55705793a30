import { type Choices, createChoices } from './choices';
import type { Program, Runner } from './generate';
import { manualMock, mockOf } from './mocking';
import { barrelOf, leafOf, type Source, userOf } from './wiring-modules';

const LEAVES = 3;
const USERS = 3;
const TESTS = 10;

/**
 * A TypeScript program whose edits lie outside function bodies: in the form and the route of imports, in what is read
 * as a module loads, and in what a runner hoists. Its tests mock, spy and go through barrels.
 */
export function generateWiring(seed: number, edit?: number): Program {
  const choices = createChoices(seed, edit);
  const runner = choices.pick(['jest', 'vitest'] as const);
  const files: Record<string, string> = {};
  const users = Array.from({ length: USERS }, (_, index) => `u${index}`);
  const sources: Source[] = [];

  for (let leaf = 0; leaf < LEAVES; leaf++) {
    const isCommonJs = runner === 'jest' && choices.below(4) === 0;
    files[`m${leaf}.${isCommonJs ? 'js' : 'ts'}`] = leafOf(choices, leaf, isCommonJs, [...users, 'b0', 'b1']);
    if (choices.below(3) === 0) files[`__mocks__/m${leaf}.ts`] = manualMock(choices, leaf);
    sources.push({ name: `m${leaf}`, leaves: [leaf] });
  }
  for (const name of ['b0', 'b1']) {
    const { code, leaves } = barrelOf(choices, sources);
    files[`${name}.ts`] = code;
    sources.push({ name, leaves });
  }
  for (const [index, name] of users.entries()) {
    files[`${name}.ts`] = userOf(choices, runner, sources, users.slice(0, index));
  }

  const tests = Array.from({ length: TESTS }, (_, index) => {
    Object.assign(files, testOf(choices, runner, index, sources, users));
    return `t${index}.ts`;
  });
  return { files, tests, native: false, runner, sites: choices.siteCount() };
}

/** A test file, and the helper that holds its mocks if it has one. */
function testOf(
  choices: Choices,
  runner: Runner,
  index: number,
  sources: readonly Source[],
  users: readonly string[],
): Record<string, string> {
  const { below, pick } = choices;
  const mocks = Array.from({ length: pick([0, 1, 1, 1, 2]) }, () => mockOf(choices, runner, pick(sources)));
  const inHelper = below(4) === 0;
  const user = pick(users);
  const observed = pick([
    `'loaded'`,
    `'loaded'`,
    'user.use()',
    'user.use()',
    'globalThis.log',
    'Object.keys(user)',
  ]);
  const body =
    below(5) === 0
      ? `test(async () => { const user = await import('./${user}'); return ${observed}; });`
      : `import './${user}';\nimport * as user from './${user}';\ntest(async () => ${observed});`;
  if (!inHelper) return { [`t${index}.ts`]: [...mocks, body].join('\n') };
  return {
    [`h${index}.ts`]: [...mocks, 'export {};'].join('\n'),
    [`t${index}.ts`]: `import './h${index}';\n${body}`,
  };
}
