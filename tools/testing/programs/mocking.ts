import type { Choices } from './choices';
import type { Runner } from './generate';
import type { Source } from './wiring-modules';

/** Some of the names that a leaf exports, with other values. A mock has its function, and may lack all the rest. */
function standIns({ below }: Choices, leaf: number): [name: string, value: string][] {
  const optional: [string, string][] = [
    [`text${leaf}`, `'fake'`],
    [`object${leaf}`, `{ x: 'fake' }`],
    [`list${leaf}`, `['fake']`],
    [`Base${leaf}`, 'class Fake {}'],
    [`Kind${leaf}`, '{ On: 9 }'],
  ];
  return [[`call${leaf}`, `() => 'fake'`], ...optional.filter(() => below(3) > 0)];
}

export function manualMock(choices: Choices, leaf: number): string {
  return standIns(choices, leaf)
    .map(([name, value]) => `export const ${name} = ${value};`)
    .join('\n');
}

/** A statement that mocks a module or spies on it. Each call of `mock` stays on a line of its own. */
export function mockOf(choices: Choices, runner: Runner, { name, leaves }: Source): string {
  const api = runner === 'jest' ? 'jest' : 'vi';
  const source = `'./${name}'`;
  const entries = leaves.flatMap((leaf) => standIns(choices, leaf)).map(([key, value]) => `${key}: ${value}`);
  const factory = `${api}.mock(${source}, () => ({ __esModule: true, ${entries.join(', ')} }));`;
  const spied = `call${choices.pick(leaves)}`;
  const partial =
    runner === 'jest'
      ? `jest.mock(${source}, () => ({ __esModule: true, ...jest.requireActual(${source}), ${spied}: () => 'part' }));`
      : `vi.mock(${source}, async (original) => ({ ...(await original()), ${spied}: () => 'part' }));`;
  const namespace = choices.name('spied');
  const spy =
    runner === 'jest'
      ? `jest.spyOn(require(${source}), '${spied}').mockReturnValue('spy');`
      : `import * as ${namespace} from ${source};\nvi.spyOn(${namespace}, '${spied}').mockReturnValue('spy');`;
  return choices.pick([factory, factory, factory, `${api}.mock(${source});`, partial, spy]);
}
