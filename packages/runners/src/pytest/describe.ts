import { posix } from 'node:path';
import type { Snapshot, Suite } from '@nx-impact/core/model';
import type { Command } from '../command/commands';
import { collect, isWithin, namedPaths, valuesOf } from './collection';
import { configCandidates, readConfig, registeredPlugins, wordsOf } from './config';

/** They make tests of other files, pick tests by earlier runs, or change the settings that are read here. */
const UNSUPPORTED =
  /^(@|-o|--(doctest-(modules|glob|plus|rst)|xdoc|pyargs|lf|last-failed|sw|stepwise|testmon|override-ini|ds\b|nb(val|make)|mypy|flake|ruff|black|isort|pylint|pyright|pycodestyle|markdown-docs))/;

/** The flags of pytest and of its common plugins that write the results to a file. */
const REPORT = /^--(junit-?xml|json-report|report-log|html)(=|$)/;

/** `command` has pytest's own arguments. A string is the reason why the target runs whole. */
export function describeSuite(
  command: Command,
  head: Snapshot,
): { suite: Suite; enforcesCoverage: boolean; writesReports: boolean } | string {
  const { cwd, env } = command;
  const given = [...wordsOf(env['PYTEST_ADDOPTS'] ?? process.env['PYTEST_ADDOPTS'] ?? '')!, ...command.args];
  const [first = cwd, ...others] = namedPaths(given, cwd, head).flatMap(({ path, certain }) =>
    certain ? [path] : [],
  );
  let ancestor = head.files.has(first) ? posix.dirname(first) : first;
  while (!others.every((path) => isWithin(path, ancestor))) ancestor = posix.dirname(ancestor);
  const explicit = [...valuesOf(given, '-c'), ...valuesOf(given, '--config-file')].map((file) =>
    posix.join(cwd, file),
  );
  const candidates = [...explicit, ...[ancestor, first, ...others].flatMap(configCandidates)];
  const config = readConfig(head, candidates);

  const args = [...(config.get('addopts') ?? []), ...given];
  const unsupported = args.find((arg) => UNSUPPORTED.test(arg));
  if (unsupported)
    return `It passes ${unsupported} to pytest. Move that to a target of its own to narrow this one.`;
  if (
    config.get('DJANGO_SETTINGS_MODULE') ||
    env['DJANGO_SETTINGS_MODULE'] ||
    head.files.has(posix.join(cwd, 'manage.py'))
  ) {
    return 'Django finds models, views and migrations by convention, so no import shows what a test needs.';
  }
  const custom = ['python_classes', 'python_functions'].find((name) =>
    config.get(name)?.some((word) => !/test/i.test(word)),
  );
  if (custom) return `Its ${custom} setting collects names without "test" in them, which is not supported.`;
  if (config.get('usefixtures')?.length)
    return 'Its usefixtures setting gives fixtures to every test. Make them autouse fixtures to narrow it.';

  const { files, tests } = collect(args, cwd, config, head);
  const conftests = [...head.files.keys()].filter(
    (file) =>
      posix.basename(file) === 'conftest.py' &&
      (files.includes(file) || isWithin(ancestor, posix.dirname(file))),
  );
  const plugins = [
    ...valuesOf(args, '-p'),
    ...(env['PYTEST_PLUGINS']?.split(',') ?? []),
    ...registeredPlugins(head),
    ...modulesOfWarnings([...(config.get('filterwarnings') ?? []), ...valuesOf(args, '-W')]),
    'sitecustomize',
  ];
  const endings = plugins.flatMap((name) =>
    ['.py', '/__init__.py'].map((end) => `/${name.replaceAll('.', '/')}${end}`),
  );
  const pluginFiles = [...head.files.keys()].filter((file) =>
    endings.some((end) => `/${file}`.endsWith(end)),
  );
  const collector =
    files.find((file) => /(^|\/)test[^/]*\.(txt|rst)$/.test(file) && head.read(file)?.includes('>>>')) ??
    [...head.readAll([...conftests, ...pluginFiles])].find(([, text]) =>
      text.includes('pytest_collect_file'),
    )?.[0];
  if (collector) return `${collector} makes tests of files that are not test modules.`;
  if (tests.length === 0) return 'No test module was found for it.';

  // A conftest.py with no test beneath it still loads, and no test stands for it.
  const unclaimed = conftests.filter((file) => !tests.some((test) => isWithin(test, posix.dirname(file))));
  const coverageFiles = [...valuesOf(args, '--cov-config'), '.coveragerc'].map((file) =>
    posix.join(cwd, file),
  );
  const configFiles = [...new Set([...candidates, ...coverageFiles])];
  return {
    suite: {
      tests,
      cwd,
      configFiles,
      toolModules: [],
      setupFiles: [...pluginFiles, ...unclaimed].sort(),
      packages: [],
    },
    // A report of partial coverage would look whole.
    enforcesCoverage: args.some((arg) => /^--cov(=|$)/.test(arg)) && !args.includes('--no-cov'),
    writesReports: args.some((arg) => REPORT.test(arg)),
  };
}

/** A filter is `action:message:category`, and pytest imports the module of its category as it starts. */
function modulesOfWarnings(filters: readonly string[]): string[] {
  return filters.flatMap((filter) => /:([\w.]+)\.\w+(?::|$)/.exec(filter)?.[1] ?? []);
}
