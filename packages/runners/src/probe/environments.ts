import { ContentCache } from '@nx-impact/core/cache';
import type { ModuleSettings, Snapshot, Suite } from '@nx-impact/core/model';
import type { FileIndex } from './match';
import type { EnvironmentRules } from './protocol';

/** What a test file's comments ask for. */
export interface EnvironmentChoice {
  readonly name?: string | undefined;
  readonly conditions?: readonly string[] | undefined;
}

export interface Environment {
  /** The specifiers by which the runner may load it. */
  readonly specifiers: readonly string[];
  /** Undefined for an environment that decides its export conditions in its own code. */
  readonly platform: 'browser' | 'server' | undefined;
}

/** How one runner chooses and names environments. */
export interface Environments {
  chosenIn(text: string): EnvironmentChoice;
  named(name: string): Environment;
}

type ModuleSuite = Suite & { readonly modules: ModuleSettings };

/** What the test files of a snapshot ask for. Most ask for nothing. */
export type Choices = ContentCache<EnvironmentChoice>;

export function openChoices(head: Snapshot, runner: string, environments: Environments): Choices {
  return new ContentCache(head, `${runner}-environments`, (text) => {
    const choice = environments.chosenIn(text);
    return choice.name === undefined && choice.conditions === undefined ? undefined : choice;
  });
}

/** An environment is code that runs around a test and decides its export conditions, so each gets a suite. */
export function splitByEnvironment(
  suite: ModuleSuite,
  rules: EnvironmentRules,
  environments: Environments,
  { choices, index }: { readonly choices: Choices; readonly index: FileIndex },
): Suite[] {
  const globs = rules.byGlob.map(({ tests, name }) => ({ name, files: new Set(index.matching([tests])) }));
  const chosen = choices.of(suite.tests);
  const groups = new Map<string, { choice: EnvironmentChoice; tests: string[] }>();
  for (const test of suite.tests) {
    const { name, conditions } = chosen.get(test) ?? {};
    const fallback = globs.find(({ files }) => files.has(test))?.name ?? rules.name;
    const choice = { name: name ?? fallback, conditions };
    const key = JSON.stringify(choice);
    const group = groups.get(key) ?? { choice, tests: [] };
    group.tests.push(test);
    groups.set(key, group);
  }
  if (groups.size === 0) return [suite];
  return Array.from(groups.values(), ({ choice, tests }) => {
    const environment = environments.named(choice.name ?? rules.name);
    return underEnvironment({ ...suite, tests }, environment, choice, rules);
  });
}

function underEnvironment(
  suite: ModuleSuite,
  { specifiers, platform }: Environment,
  { conditions }: EnvironmentChoice,
  { folder, platforms }: EnvironmentRules,
): Suite {
  const { modules, tests, toolRequests = [] } = suite;
  const resolution = {
    ...modules.resolution,
    ...(platform ? platforms[platform] : { unknownConditions: true }),
    ...(conditions && { conditions }),
  };
  const ownTests = new Set(tests);
  const typeTests = modules.typeTests.filter((test) => ownTests.has(test));
  // The check of a whole project is run by its type tests, wherever they are.
  const typeChecks = modules.typeChecks === 'project' && typeTests.length === 0 ? 'none' : modules.typeChecks;
  return {
    ...suite,
    toolRequests: [...toolRequests, ...specifiers.map((specifier) => ({ specifier, folder }))],
    modules: { ...modules, resolution, typeTests, typeChecks },
  };
}
