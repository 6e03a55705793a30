import { delimiter, dirname, join, posix, resolve } from 'node:path';
import { bundlePath, projectFinder, type Snapshot, type Workspace } from '@nx-impact/core/model';
import type { Signature, Survey } from '@nx-impact/core/verify';
import { variablesOf } from '../bench';
import { startHarness } from '../harness';
import { whenReady } from '../session';
import type { Bench, Harness, Scratch, Verifier } from '../verifier';
import { interpreterFinder } from './interpreter';

/** The package's folder takes the place of the current one on the path, where a user's module could hide a standard one. */
const START = 'import sys; sys.path[0] = sys.argv[1]; from nx_impact_verify.main import main; main()';
const ANSWER_MILLISECONDS = 60_000;
const NO_PYTHON = 'no Python of version 3.9 or later was found';

/** Any other installed package may hold native code, which the guard cannot see into. */
const COMPUTING =
  /^(attrs?|pydantic\w*|typing_extensions|annotated_types|dateutil|pytz|numpy|more_itertools|toolz|packaging|sortedcontainers|yaml|markupsafe|regex)$/;

export function pythonVerifier(workspace: Workspace, workingTree: Snapshot): Verifier {
  const interpreterOf = interpreterFinder(workspace, workingTree);
  const projectOf = projectFinder(workspace.projects);
  const ownNames = topLevelNames(workspace, workingTree);
  const readers = new Map<string, Harness>();

  function launch(program: string, cwd: string, env: NodeJS.ProcessEnv, deadline: number): Harness {
    const args = ['-B', '-c', START, join(dirname(bundlePath('cli')), 'verify-python')];
    // With one seed, sets have the same order in both versions.
    return startHarness({
      program,
      args,
      cwd,
      env: { ...env, PYTHONHASHSEED: '0' },
      channel: 'standard',
      deadline,
    });
  }

  /** A reader only parses, and so needs no scratch copy. */
  async function read<Answer>(request: {
    file: string;
    text: string;
    names?: readonly string[];
  }): Promise<Answer> {
    const program = interpreterOf(request.file);
    if (!program) throw new Error(NO_PYTHON);
    const reader = readers.get(program) ?? launch(program, workspace.root, process.env, Infinity);
    readers.set(program, reader);
    reader.send({ task: request.names ? 'instrument' : 'survey', ...request });
    const report = await reader.next(ANSWER_MILLISECONDS);
    if (report?.kind === 'answer') return report.answer as Answer;
    if (!report) readers.delete(program);
    throw new Error(report?.kind === 'failed' ? report.message : 'Python ended while it read the file');
  }

  function start(
    file: string,
    bench: Bench | undefined,
    { root, temp, deadline }: Scratch,
    first: object,
  ): Harness {
    const folder = projectOf(file)?.root ?? posix.dirname(file);
    const given = bench ? variablesOf(bench, root) : process.env;
    const sources = [`${folder}/src`, folder].map((path) => join(root, path));
    const env = {
      ...given,
      CI: 'true',
      TMPDIR: temp,
      TEMP: temp,
      TMP: temp,
      PYTHONPATH: [given['PYTHONPATH'] ?? [], ...sources].flat().join(delimiter),
    };
    const harness = launch(
      interpreterOf(file) ?? 'python3',
      resolve(root, bench?.request.cwd ?? folder),
      env,
      deadline,
    );
    harness.send({ ...first, root, temp });
    return harness;
  }

  const startCalls: Verifier['startCalls'] = (file, bench, scratch) =>
    whenReady(start(file, bench, scratch, { task: 'serve' }), 'Python');

  return {
    restartsToReload: true,
    // No audit hook is asked in C, so the guard can only keep native code from being loaded.
    guardsNativeCode: false,
    survey: (file, text) => read<Survey>({ file, text }),
    instrument: (file, text, names) => read<string>({ file, text, names }),
    startCalls,
    startTests: (tests, bench, scratch) => start(tests[0] ?? '', bench, scratch, { task: 'test', tests }),

    effectOfLibrary(_importer, specifier) {
      const [name = ''] = specifier.split('.');
      return name === '' || ownNames.has(name) || COMPUTING.test(name)
        ? undefined
        : `uses ${name}, which may have effects`;
    },

    /** Type hints are values, so the module has to be loaded. */
    async signatures(subjects, bench, scratch) {
      const harness = await startCalls(subjects[0]?.file ?? '', bench, scratch);
      if (typeof harness === 'string') return [];
      const signatures: (Signature | undefined)[] = [];
      for (const { file, definition } of subjects) {
        harness.send({ callee: { ...definition, file } });
        const report = await harness.next(ANSWER_MILLISECONDS);
        signatures.push(report?.kind === 'answer' ? (report.answer as Signature) : undefined);
      }
      await harness.stop();
      return signatures;
    },

    close: async () => void (await Promise.all(Array.from(readers.values(), (reader) => reader.stop()))),
  };
}

/** The modules at the top of a project. One further down may share its name with an installed package, and not be it. */
function topLevelNames({ projects }: Workspace, { files }: Snapshot): Set<string> {
  const roots = ['.', ...projects.map(({ root }) => root)].flatMap((root) => [root, posix.join(root, 'src')]);
  const sources = [...files.keys()].filter((file) => file.endsWith('.py'));
  const namesIn = (root: string) => {
    const prefix = root === '.' ? '' : `${root}/`;
    return sources.flatMap((file) =>
      file.startsWith(prefix) ? (/^\w+/.exec(file.slice(prefix.length)) ?? []) : [],
    );
  };
  return new Set(roots.flatMap(namesIn));
}
