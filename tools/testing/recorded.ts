// Records of plain CommonJS tests. Node runs each, and V8 says which functions ran. What else a test observed is given.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type FileTrace, type Snapshot, type TaskTrace, TRACE_VERSION } from '@nx-impact/core/model';
import { sealTraces } from '@nx-impact/core/records';
import { judgeTests, type RecordOptions } from '@nx-impact/core/select';
import { changesBetween, compareRevisions, openSnapshot } from '@nx-impact/core/snapshot';
import { digestOfValue, NODE_PLATFORM } from '@nx-impact/core/trace';
import { idleRanges } from '@nx-impact/runners/record/idle';
import { createRepository, type Files, scratchFolder } from './repository';
import { describeRepository, type Scenario } from './selection';

type Settings = Omit<Scenario, 'files' | 'change'>;

const nameOf = (file: string) => basename(file).split('.')[0];

/** A test that passes while an expression has a value. */
export const holds = (head: string, expression: string, value: unknown) =>
  `${head}\nrequire('node:assert').deepEqual(${expression}, ${JSON.stringify(value)});\n`;

export function recordedWorkspace(files: Files, settings: Settings = {}) {
  const repository = createRepository(files, { borrowModules: false });
  const { root, git } = repository;
  const conditions = { key: '', environment: {} as Record<string, string> };
  const conditionsOf = () => conditions;
  const describe = () => describeRepository(root, settings);
  git('checkout', '--quiet', '-b', 'change');

  /** `seen` adds to the trace of a test, by its name. */
  async function trace(seen: Record<string, Partial<FileTrace>> = {}): Promise<TaskTrace[]> {
    const { targets } = await describe();
    const { base, head } = await compareRevisions(root, { base: 'HEAD', head: '' }, 'main');
    const changes = changesBetween(base, head).map(({ path }) => [path, head.files.get(path)?.blob ?? null]);
    const digests = Object.entries(conditions.environment).map(([name, value]) => [
      name,
      digestOfValue('', name, value),
    ]);
    return targets.map(({ project, target, suites }) => {
      const scripts = {};
      const files = suites[0].tests.map((file) => ({ ...run(head, file, scripts), ...seen[nameOf(file)] }));
      const tree = { commit: base.commit, changes: Object.fromEntries(changes) };
      const variables = { salt: '', digests: Object.fromEntries(digests) };
      const common = { project, target, platform: NODE_PLATFORM, disturbed: [], common: NOTHING };
      return { version: TRACE_VERSION, ...common, tree, variables, scripts, files };
    });
  }

  async function seal(traces: TaskTrace[]) {
    const { workspace, targets } = await describe();
    return sealTraces({ traces, workspace, targets, workingTree: await openSnapshot(root), conditionsOf });
  }

  async function judge(options: Partial<RecordOptions> = {}) {
    return judgeTests({ ...(await describe()), records: { conditionsOf, ...options } });
  }

  return {
    ...repository,
    conditions,
    trace,
    seal,
    judge,
    record: async (seen?: Record<string, Partial<FileTrace>>) => seal(await trace(seen)),
    /** By the name of each test that runs after the change, the kind of its reason. */
    async selects(change: Files = {}, options: Partial<RecordOptions> = {}) {
      repository.write(change);
      const { selection } = await judge(options);
      return Object.fromEntries(selection.tests.map(({ file, reason }) => [nameOf(file), reason.kind]));
    },
    undo: () => void (git('checkout', '--quiet', '.'), git('clean', '-fdq')),
  };
}

const NOTHING = { runs: [], reads: [], probes: [], listings: [], packages: [], variables: [], gaps: [] };

function run({ root }: Snapshot, file: string, scripts: object): FileTrace {
  const folder = scratchFolder();
  const { status } = spawnSync(process.execPath, [file], { cwd: root, env: { NODE_V8_COVERAGE: folder } });
  const counted = readdirSync(folder).flatMap(
    (name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).result,
  );
  const runs = counted
    .filter(({ url }) => url.startsWith('file:') && !url.includes('node_modules'))
    .map(({ url, functions }) => {
      const script = relative(root, fileURLToPath(url));
      scripts[script] = { sources: [script], verbatim: true };
      return { script, idle: idleRanges(functions, readFileSync(join(root, script), 'utf8')) };
    });
  return { ...NOTHING, file, result: status === 0 ? 'passed' : 'failed', milliseconds: 1, runs };
}
