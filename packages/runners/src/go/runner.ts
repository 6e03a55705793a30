import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Snapshot, TestTarget } from '@nx-impact/core/model';
import { type Command, commandsOf } from '../command/commands';
import { launchedEnv } from '../command/launched-env';
import { effectiveOptions } from '../command/options';
import { envFilesFor, soleCommand } from '../command/sole';
import type { Runner, RunnerTarget } from '../runner';

const TAKES_VALUE =
  /^--?(bench|benchtime|count|covermode|coverpkg|coverprofile|cpu|[a-z]*flags|mod|o|outputdir|p|parallel|run|shuffle|tags|timeout|vet|[a-z]*profile|trace)$/;
const UNSUPPORTED = /^--?(test\.)?(C|args|c|exec|fuzz|list|modfile|overlay|skip|toolexec)(=|$)/;
/** Windows allows 8,191 characters in a shell's command, and Linux 128 KB in one argument. */
const LONGEST_PATTERN = process.platform === 'win32' ? 6_000 : 100_000;

const isGoTest = ({ program, args }: Command) =>
  posix.basename(program, '.exe') === 'go' && args[0] === 'test';

const testNamesIn = (text: string) =>
  Array.from(
    text.matchAll(/\bfunc\s+((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)\s*\(/gu),
    ([, name]) => name!,
  ).filter((name) => name !== 'TestMain');

export const goRunner: Runner = {
  name: 'go test',
  recognises: (_target, commands) => commands.some(isGoTest),
  describe: async (targets, _workspace, head) => targets.map((target) => describe(target, head)),

  withoutTests: (text) => text.replace(/^func (?!TestMain\b)(?=Test|Example|Fuzz)/gm, 'func Not'),

  /** Skipping by name leaves every file in the build, so compile errors, `go vet` and `TestMain` all still count. */
  narrowWith({ selected, skipped }, { target }, { root }) {
    if (
      target.executor !== 'nx:run-commands' ||
      /"forwardAllArgs":false/.test(JSON.stringify(effectiveOptions(target)))
    ) {
      return undefined;
    }
    const namesIn = (files: readonly string[]) =>
      files.flatMap((file) => testNamesIn(readFileSync(join(root, file), 'utf8')));
    // One pattern serves every package, so a name that any selected file has too cannot be skipped.
    const kept = new Set(namesIn(selected));
    const all = [...new Set(namesIn(skipped))].filter((name) => !kept.has(name)).join('|');
    const names = all.length > LONGEST_PATTERN ? all.slice(0, all.lastIndexOf('|', LONGEST_PATTERN)) : all;
    // Nx puts this in a shell's command, and not every release of it adds the quotes.
    return names ? { args: [`--skip="^(${names})$"`] } : undefined;
  },
};

function describe(runnerTarget: RunnerTarget, head: Snapshot): TestTarget {
  const { id, project, target } = runnerTarget;
  const opaque = (reason: string): TestTarget => ({ ...id, kind: 'opaque', reason, configFiles: [] });
  const command = soleCommand(commandsOf(project, target, head), 'go test');
  if (typeof command === 'string') return opaque(command);

  const args = command.args.slice(1);
  const env = launchedEnv(command, {}, head.root);
  const flags = [...args, ...(env['GOFLAGS'] ?? process.env['GOFLAGS'] ?? '').split(' ')];
  const unsupported = flags.find((arg) => UNSUPPORTED.test(arg));
  if (unsupported) return opaque(`It passes ${unsupported} to go test. Remove that flag to narrow it.`);
  const patterns = args.filter(
    (arg, index) => !arg.startsWith('-') && !TAKES_VALUE.test(args[index - 1] ?? ''),
  );
  const foreign = patterns.find(
    (pattern) => !/^\.(\/(?!\.\.\/|\.\.$)|$)/.test(pattern) || /\.go$|\.\.\..|[^/]\.\.\./.test(pattern),
  );
  if (foreign)
    return opaque(
      `It names the packages ${foreign}. Name folders beneath its own, such as ./..., to narrow it.`,
    );

  const matches = (file: string, pattern: string) => {
    const path = posix.relative(posix.join(command.cwd, pattern.replace(/\.\.\.$/, '')), file);
    const isSkipped = /(^|\/)([._]|(testdata|vendor)\/)/.test(path);
    return !isSkipped && (pattern.endsWith('...') || !path.includes('/'));
  };
  const candidates = [...head.files.keys()].filter(
    (file) =>
      file.endsWith('_test.go') &&
      (patterns.length > 0 ? patterns : ['.']).some((pattern) => matches(file, pattern)),
  );
  const tests = [...head.readAll(candidates)]
    .filter(([, text]) => testNamesIn(text).length > 0)
    .map(([file]) => file);
  if (tests.length === 0) return opaque('It has no tests, but still compiles its packages.');
  return {
    ...id,
    kind: 'narrowable',
    runner: goRunner.name,
    language: 'go',
    // Each of these turns coverage on, and a partial profile or percentage would look whole.
    enforcesCoverage: flags.some((arg) => /^--?cover(profile|mode|pkg)?\b(?!=false$)/.test(arg)),
    suites: [
      {
        tests: tests.sort(),
        cwd: command.cwd,
        configFiles: envFilesFor(runnerTarget, command),
        toolModules: [],
        setupFiles: [],
        packages: [],
      },
    ],
  };
}
