import type { ModuleSettings, Project, Snapshot, Suite, TestTarget } from '@nx-impact/core/model';
import { type Choices, type Environments, splitByEnvironment } from './environments';
import type { FileIndex } from './match';
import {
  type ProbeAnswer,
  type ProbeRequest,
  ROOT_MARK,
  type SuiteSettings,
  type TestPatterns,
} from './protocol';
import { envFilesOf } from './task-env';

export interface WorkingTree {
  readonly head: Snapshot;
  readonly index: FileIndex;
  readonly choices: Choices;
  readonly projectOf: (path: string) => Project | undefined;
}

interface RunnerTraits {
  readonly name: string;
  readonly moduleCalls: ModuleSettings['moduleCalls'];
  readonly environments: Environments;
}

const sorted = (items: readonly string[]) => [...new Set(items)].sort();

/** Applies a probe's answer, which may be an old one, to today's files. */
export function toTestTarget(
  { name, moduleCalls, environments }: RunnerTraits,
  request: ProbeRequest,
  answer: ProbeAnswer,
  tree: WorkingTree,
): TestTarget {
  const { outcome, reads } = answer;
  const id = { project: request.project, target: request.target };
  const read = [...reads.files, ...sourcesOfBuilt(reads.files, tree), ...envFilesOf(request)];
  if (outcome.kind !== 'settings') {
    const fixable = outcome.kind !== 'inherent';
    const luck = ['timeout', 'killed'].includes(outcome.kind) && ({ accidental: true } as const);
    return { ...id, kind: 'opaque', reason: outcome.reason, fixable, ...luck, configFiles: sorted(read) };
  }

  const suites = outcome.settings.suites.flatMap((settings): Suite[] => {
    const { tests, typeTests, perProjectConfigs, environments: rules, triggers = [], ...suite } = settings;
    const typeTestFiles = tree.index.matching(typeTests);
    const compilerFiles = request.sourceRoots.flatMap((root) =>
      perProjectConfigs.map((file) => (root === '.' ? file : `${root}/${file}`)),
    );
    // A runner that has type tests starts the type checker only for them.
    const isChecked = typeTests.length === 0 || typeTestFiles.length > 0;
    const typeChecks = isChecked ? suite.modules.typeChecks : 'none';
    const whole = {
      ...suite,
      doubt: answer.contact ? `its config ${answer.contact}` : suite.doubt,
      cwd: request.cwd,
      tests: sorted([...tree.index.matching(tests), ...typeTestFiles]),
      testFolders: sorted([...tests, ...typeTests].flatMap(({ folders }) => folders)),
      configFiles: sorted([
        ...read,
        ...suite.configFiles,
        ...compilerFiles,
        ...tree.index.matching(triggers),
      ]),
      ...(triggers.length > 0 && { configPatterns: triggers.flatMap(sourcesOf) }),
      configFields: fieldsOf(settings, answer),
      packages: sorted([...reads.packages, ...suite.packages]),
      modules: { ...suite.modules, typeTests: typeTestFiles, typeChecks, moduleCalls },
    };
    return splitByEnvironment(whole, rules, environments, tree);
  });
  return { ...id, ...outcome.settings, kind: 'narrowable', runner: name, language: 'javascript', suites };
}

function sourcesOf({ include }: TestPatterns): string[] {
  return include.map(([source]) => source.replaceAll(ROOT_MARK, '<root>'));
}

/** A script that git ignores was built, and no comparison shows that it changed. Its project's files stand for it. */
function sourcesOfBuilt(files: readonly string[], { head, index, projectOf }: WorkingTree): string[] {
  const built = files.filter((file) => /\.[cm]?js$/.test(file) && !head.files.has(file));
  const roots = built.flatMap((file) => projectOf(file.replace(/^dist\//, ''))?.root ?? []);
  return sorted(roots).flatMap((root) => (root === '.' ? [] : index.under(root)));
}

/** The fields that the runner reads count only if the config's own code reads none, or known ones. */
function fieldsOf({ configFields = {} }: SuiteSettings, { reads, manifestFields = {} }: ProbeAnswer) {
  const fields = { ...manifestFields };
  for (const [file, own] of Object.entries(configFields)) {
    if (fields[file] || !reads.files.includes(file)) fields[file] = sorted([...own, ...(fields[file] ?? [])]);
  }
  return fields;
}
