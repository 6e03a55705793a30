import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { selectWith } from '@nx-impact/testing/command-selection';
import { recordedTask } from '@nx-impact/testing/recorded-run';
import { createRepository, projectRoot, scratchFolder } from '@nx-impact/testing/repository';

const files = { 'app/test_a.py': 'def test_a(): pass\n', 'app/test_b.py': 'def test_b(): assert False\n' };

test.each([
  ['pytest', false],
  ['pytest --junitxml=junit.xml', true],
  ['pytest --junit-xml junit.xml', true],
])('%s writes a report: %s', async (command, writesReports) =>
  expect((await selectWith(command, { files })).targets).toMatchObject([{ writesReports }]),
);

test.each([
  ['in one process', [], ['app/test_a.py'], ['app/test_b.py']],
  ['under pytest-xdist', ['-n', '1'], ['app/test_a.py'], ['app/test_b.py']],
  ['when no file runs', [], [], ['app/test_a.py', 'app/test_b.py']],
])(
  'the JUnit report and the JSON log list the skipped files with the reason, %s',
  (_, args, selected, skipped) => {
    const { root } = createRepository(files, { borrowModules: false });
    const [plan, report, log] = ['plan.json', 'junit.xml', 'log.jsonl'].map((name) =>
      join(scratchFolder(), name),
    );
    const tasks = [{ project: 'app', target: 'test', selected, skipped }];
    writeFileSync(plan, JSON.stringify({ root, mode: 'narrow', assumes: {}, warnings: [], tasks }));
    const variables = { PYTHONPATH: join(projectRoot, 'dist/python'), NX_IMPACT_PLAN: plan };
    const python = process.env.RECORDED_PYTHON ?? 'python3';
    const pytest = [
      python,
      '-m',
      'pytest',
      '-p',
      'no:cacheprovider',
      `--junitxml=${report}`,
      `--report-log=${log}`,
      ...args,
    ];
    const { status, traces } = recordedTask(root, 'pytest', variables).run(pytest);

    expect(status).toBe(0);
    const xml = readFileSync(report, 'utf8');
    expect(xml).toContain(`skipped="${skipped.length}" tests="2"`);
    expect(xml).toMatch(/name="test_b"[^>]*><skipped[^>]*>Skipped by nx-impact: nothing that it uses/);
    const entries = readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(entries.filter(({ outcome }) => outcome === 'skipped')).toMatchObject(
      skipped
        .map((file) => basename(file))
        .map((nodeid) => ({
          nodeid,
          longrepr: [nodeid, 0, expect.stringContaining('Skipped by nx-impact')],
        })),
    );
    expect(traces.flatMap((trace) => trace.files.map(({ file }) => file))).not.toContain('app/test_b.py');
  },
);
