import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import { memoise } from '../../../model/memoise';
import { words } from '../../tree-sitter/import-rules';
import { blobsOf, foldersAbove } from '../../tree-sitter/select/manifests';
import { type Key, keyOf, type Part, REFLECTION } from '../../tree-sitter/select/program';
import { modulePathOf } from '../source-roots';
import type { Behaviour, Unit } from './behaviour';
import type { Code } from './code';
import { keysOf } from './dependencies';
import type { Names, Target } from './names';
import type { Registration } from './registration';

/** Mentioned by code that asks for a fixture from outside the workspace, which may ask for any other. */
const ANY_FIXTURE = '<any fixture>';

const givenFixtures = words(`
  self cls cache capfd capfdbinary caplog capsys capsysbinary doctest_namespace monkeypatch pytestconfig
  record_property record_testsuite_property record_xml_attribute recwarn request subtests tmp_path tmp_path_factory
  tmpdir tmpdir_factory mocker class_mocker module_mocker package_mocker session_mocker`);
const collected = /test|^(setup|teardown)|^collect_ignore/i;

/** The runner looks for these in the `__init__.py` of each package around a test. */
const packageHooks = ['setup_module', 'teardown_module', 'setUpModule', 'tearDownModule'];
const isFixture = ({ decorators }: Unit) => decorators.some((name) => /fixture$/.test(name));
/** Such a fixture runs although no test names its function. */
export const isAutomatic = (unit: Unit): boolean =>
  isFixture(unit) && unit.settings.some((word) => /^(autouse|name)=?$/.test(word));

export interface Session {
  /** The part for a test file, which also stands for what the runner finds by name. */
  test(file: string, cwd: string, plugins: readonly string[]): Part;
  /** A `conftest.py` or a plugin. Tests outside its folder only share its hooks. */
  shared(file: string, hooksOnly: boolean): Part;
  /** What the fixtures that code asks for bring beyond their names. */
  requestsOf(file: string, code: Code | Unit): Pick<Part, 'mentions' | 'reach'>;
}

/** The conventions by which tests get code that they do not import: `conftest.py`, fixtures, hooks and plugins. */
export function createSession(
  snapshot: Snapshot,
  sources: readonly string[],
  names: Names,
  registration: Registration,
  behaviourOf: (file: string) => Behaviour | undefined,
): Session {
  const units = sources.flatMap((file) => [...names.unitsOf(file).values()]);
  const fixtures = new Set(units.filter(isFixture).map(({ name }) => name.split('.').at(-1)!));
  const asks = (unit: Unit) => isFixture(unit) || /(^|\.)test/.test(unit.name);
  const requested = new Set(units.filter(asks).flatMap(({ parameters }) => parameters));
  const conftests = [...snapshot.files.keys()]
    .filter((file) => posix.basename(file) === 'conftest.py')
    .sort();
  const namedValuesIn = memoise((file: string) => {
    const behaviour = behaviourOf(file);
    const codes = behaviour ? [behaviour.load, ...behaviour.units] : [];
    const naming = codes.filter(
      (code) => code.names.includes('parametrize') || code.names.includes('fixture'),
    );
    return new Set(
      naming.flatMap(({ strings, fixtures }) => strings.filter((name) => !fixtures.includes(name))),
    );
  });
  const whole = (target: Target) =>
    target.kind === 'unit'
      ? [keyOf('whole', target.file, target.unit.name)]
      : target.kind === 'module'
        ? [keyOf('load', target.path)]
        : [];

  /** The names of a module that the runner looks for, and those that it takes only when a test asks for them. */
  function offered(file: string, isWanted: (name: string, target: Target) => boolean) {
    const uses: Key[] = [];
    const guarded: { key: Key; by: string[] }[] = [];
    for (const name of names.boundIn(file)) {
      for (const target of names.resolve(file, name)) {
        if (target.kind !== 'unit') continue;
        const isUnasked = isFixture(target.unit) && !requested.has(name);
        if (isWanted(name, target) || isUnasked) uses.push(...whole(target));
        else if (isFixture(target.unit)) guarded.push({ key: keysOf(target)[0]!, by: [name, ANY_FIXTURE] });
        if (name !== 'pytest_plugins') continue;
        for (const specifier of target.unit.strings) {
          uses.push(...names.follow(file, { specifier, path: [] }).flatMap(keysOf));
        }
      }
    }
    return { uses, guarded };
  }

  return {
    test(file, cwd, plugins) {
      const folders = foldersAbove(file);
      const { uses, guarded } = offered(file, (name, target) => {
        const isTestCase =
          target.kind === 'unit' &&
          target.unit.kind === 'class' &&
          registration.isOpen(target.file, target.unit);
        return collected.test(name) || isTestCase || (target.kind === 'unit' && target.file === file);
      });
      const shared = conftests.flatMap((conftest) => {
        if (folders.includes(posix.dirname(conftest))) return [keyOf('shared', conftest)];
        return foldersAbove(conftest).includes(cwd) ? [keyOf('hooks', conftest)] : [];
      });
      const packageSetup = folders.flatMap((folder) => {
        const init = posix.join(folder, '__init__.py');
        return packageHooks.flatMap((name) => names.resolve(init, name).flatMap(whole));
      });
      const given = plugins.map((plugin) => keyOf('shared', plugin));
      return {
        kind: 'runner-config',
        note: 'runs with a set of fixtures and plugins',
        files: [file],
        fingerprint: blobsOf(snapshot, [file]),
        uses: [
          keyOf('load', modulePathOf(file)),
          ...uses,
          ...shared,
          ...packageSetup,
          ...given,
          keyOf('manifests', cwd),
        ],
        guarded,
      };
    },
    shared(file, hooksOnly) {
      const { uses, guarded } = offered(file, (name) => /^pytest_|^collect_ignore/.test(name));
      const hooks = uses.filter((key) => !/^whole/.test(key) || /\0(pytest_|collect_ignore)/.test(key));
      return {
        kind: 'runner-config',
        note: `runs with ${file}`,
        files: [file],
        fingerprint: '',
        ...(hooksOnly ? { uses: hooks } : { uses: [keyOf('load', modulePathOf(file)), ...uses], guarded }),
        compiles: (path) => path === file,
      };
    },
    requestsOf(file, code) {
      const parameters = 'parameters' in code && asks(code) ? code.parameters : [];
      const settings = 'settings' in code ? code.settings : [];
      const foreign = [...parameters.filter((name) => !settings.includes(name)), ...code.fixtures].filter(
        (name) => !fixtures.has(name) && !givenFixtures.has(name),
      );
      if (foreign.includes('pytester') || foreign.includes('testdir'))
        return { mentions: [ANY_FIXTURE], reach: 'anything' };
      if (foreign.length === 0) return {};
      // A plugin's fixture is a library's code. A name that the workspace gives to a fixture or to values is not one.
      const owners = [
        file,
        ...conftests.filter((conftest) => foldersAbove(file).includes(posix.dirname(conftest))),
      ];
      const isOwn = (name: string) => owners.some((owner) => namedValuesIn(owner).has(name));
      return { mentions: [ANY_FIXTURE, REFLECTION], reach: foreign.every(isOwn) ? 'files' : 'workspace' };
    },
  };
}
