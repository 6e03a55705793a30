import { setups } from './setups';
import { describeViewer } from './viewer';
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
    expect(output.match(/nx-impact: running .*/g)).toEqual(
      Array(2).fill('nx-impact: running 1 of 2 test files'),
    );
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

  describe('a file outside all projects, which one test of each runner reads', () => {
    const DIVIDE = ['jest/divide', 'vitest/divide'];
    let wired: string;
    let line: string;
    beforeAll(() => {
      workspace.git('checkout', '.');
      wired = workspace.git('rev-parse', 'HEAD');
      const reading: [string, string] = [
        'toBe(2)',
        `toBe(Number(readFileSync(__dirname + '/../../data/half.txt')))`,
      ];
      const importing: [string, string] = ['{ appendFileSync }', '{ appendFileSync, readFileSync }'];
      for (const edit of [importing, reading])
        workspace.write({ 'libs/jest/divide.spec.js': edit, 'libs/vitest/divide.spec.js': edit });
      workspace.commit({ 'data/half.txt': '2' });
    });
    afterAll(() => void workspace.git('reset', '--hard', wired));

    test('is in the hash by its content, also when nothing is skipped', () => {
      editAdd('a + b + 0');
      workspace.write({ 'data/half.txt': '2.0' });
      expect(nx('affected', ...TEST).ran).toEqual(EVERY_FILE);
      expect(nx('affected', ...TEST).ran).toEqual([]);
      workspace.write({ 'data/half.txt': '3' });
      // The others have just passed with this content. Their records hold, unless a build may have read the file.
      const afterBuild = files['libs/jest/package.json']?.includes('build') ? ['jest/add'] : [];
      const ran = [...afterBuild, ...DIVIDE];
      expect(workspace.run('nx', 'affected', ...TEST)).toMatchObject({ exitCode: 1, ran });
    });

    test('fails the command when Nx starts no task for it', () => {
      workspace.git('checkout', 'libs');
      const { exitCode, ran, output } = workspace.run('nx', 'affected', ...TEST);
      expect({ exitCode, ran }).toEqual({ exitCode: 1, ran: [] });
      expect(output).toMatch(/libs\/jest\/divide.spec.js \(.*:test\) depends on data\/half.txt/);
      [, line = ''] = /"dependencies" of nx-impact in nx.json: (.*})/.exec(output) ?? [];
    });

    test('starts just those tests once the line of that failure is added', () => {
      const entry = `{ "plugin": "nx-impact", "options": { "dependencies": [${line}] } }`;
      workspace.commit({ 'data/half.txt': '2', 'nx.json': ['"nx-impact"', entry] });
      workspace.write({ 'data/half.txt': '3' });
      expect(workspace.run('nx', 'affected', ...TEST)).toMatchObject({ exitCode: 1, ran: DIVIDE });
    });
  });

  // On Nx 22, `init` has copied the inputs that the Jest plugin infers, among them the preset.
  if (files['jest.preset.js'])
    test('a copy of inferred inputs that goes stale is reported, and init renews it', () => {
      workspace.git('checkout', '.');
      workspace.write({
        'other.preset.js': `module.exports = require('./jest.preset.js');\n`,
        'libs/jest/jest.config.js': ['jest.preset.js', 'other.preset.js'],
      });
      const stale = expect.stringMatching(/copied for .* lack .*other\.preset\.js/);
      expect(workspace.run('nx-impact', 'doctor')).toMatchObject({ exitCode: 1, output: stale });
      expect(nx('affected', ...TEST).output).toEqual(stale);
      nx('generate', 'nx-impact:init');
      expect(workspace.run('nx-impact', 'doctor')).toMatchObject({ exitCode: 0 });
      workspace.write({ 'other.preset.js': null });
    });

  describeViewer(() => workspace.root);

  test('remove restores every file that init edited', () => {
    workspace.git('checkout', '.');
    nx('generate', 'nx-impact:remove');
    expect(workspace.git('diff', '--name-only', beforeInit)).toBe('package-lock.json\npackage.json');
  });
});
