import { setups } from './setups';
import { installWorkspace, pack, projectSources } from './workspace';

const ADD = ['jest/add', 'vitest/add'];
const EVERY_FILE = ['jest/add', 'jest/divide', 'vitest/add', 'vitest/divide'];
const TEST = ['-t', 'test', '--output-style=static'];

let tarball: string;
beforeAll(() => void (tarball = pack()));

// The tests of one workspace are the steps of one story, because installing it is what takes the time.
describe.each(setups)('$title', ({ files, daemon }) => {
  let workspace: ReturnType<typeof installWorkspace>;
  let beforeInit: string;
  const nx = (...args: string[]) => workspace.succeed('nx', ...args);
  const editAdd = (body: string) => {
    workspace.git('checkout', '.');
    workspace.write({ 'libs/jest/math.js': ['a + b', body], 'libs/vitest/math.js': ['a + b', body] });
  };

  beforeAll(() => {
    const sources = { ...projectSources('jest', 'commonjs'), ...projectSources('vitest', 'module') };
    workspace = installWorkspace({ ...files, ...sources }, { daemon });
    beforeInit = workspace.git('rev-parse', 'HEAD');
  });
  afterAll(() => void (daemon && workspace?.run('nx', 'daemon', '--stop')));

  test('nx add wires both runners, and a second init changes nothing', () => {
    const { output } = nx('add', `nx-impact@file:${tarball}`);
    expect(output).toContain('wired into 2 test targets');
    expect(output).not.toContain('by hand');
    workspace.commit();
    nx('generate', 'nx-impact:init');
    expect(workspace.git('status', '--short')).toBe('');
  });

  test('the doctor finds nothing to fix', () => {
    expect(workspace.run('nx-impact', 'doctor')).toMatchObject({ exitCode: 0 });
  });

  test('nx affected runs only the files that reach the edited function', () => {
    editAdd('b + a');
    const { ran, output } = nx('affected', ...TEST);
    expect(output.match(/nx-impact: .*/g)).toEqual(Array(2).fill('nx-impact: running 1 of 2 test files'));
    expect(ran).toEqual(ADD);
    if (daemon) expect(nx('daemon').output).toContain('currently running');
  });

  test('a full run afterwards is not replayed from the narrowed one, and is itself cached', () => {
    expect(nx('run-many', ...TEST).ran).toEqual(EVERY_FILE);
    expect(nx('run-many', ...TEST).ran).toEqual([]);
  });

  test('a broken function fails the narrowed run', () => {
    editAdd('a - b');
    expect(workspace.run('nx', 'affected', ...TEST)).toMatchObject({ exitCode: 1, ran: ADD });
  });

  test('the command and the API agree with the run', () => {
    const selected = ['libs/jest/add.spec.js', 'libs/vitest/add.spec.js'].map((file) => ({ file }));
    expect(JSON.parse(workspace.succeed('nx-impact', 'select', '--json').output).tests).toMatchObject(
      selected,
    );
    const script = `import { gate, index, select } from 'nx-impact/api';
      console.log(JSON.stringify({ ...(await select()), ...(await gate()), ...(await index()) }));`;
    expect(
      JSON.parse(workspace.succeed('node', '--input-type=module', '--eval', script).output),
    ).toMatchObject({
      tests: selected,
      passed: true,
      symbols: expect.arrayContaining([expect.objectContaining({ id: 'libs/vitest/math.js#add', line: 1 })]),
    });
  });

  test('remove restores every file that init edited', () => {
    workspace.git('checkout', '.');
    nx('generate', 'nx-impact:remove');
    expect(workspace.git('diff', '--name-only', beforeInit)).toBe('package-lock.json\npackage.json');
  });
});
