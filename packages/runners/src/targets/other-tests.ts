import type { Project, Target } from '@nx-impact/core/model';
import type { Command } from '../command/commands';
import { effectiveOptions } from '../command/options';

const RUNNERS =
  /(?:^|[\s/:@])(playwright(?= test|:)|cypress(?= run|:cypress)|karma|mocha|ava|jasmine|uvu|tap|detox(?= test|:test)|wdio|nightwatch|web-test-runner|test-storybook|phpunit|rspec|jest|vitest|(?:cargo|dotnet|mvnw?|gradlew?|bun|deno|ng) test|node --test|unit-test(?=$))(?=$|[\s:])/;
const TEST_NAME = /(^|[:_.-])(tests?|specs?|e2e|integration)($|[:_.-])|[a-z](Tests?|E2[eE])$|^test[A-Z]/;
/** In names such as `test:types`, the other word says what is really checked. */
const OTHER_CHECK =
  /(^|[:_.-])((es)?lint|types?|typecheck|tsc|build|format|size|knip|sherif|watch|dev|open|serve)($|[:_.-])/;
const END_TO_END = /(^|[:_./-])e2e($|[:_./-])/i;
const SERVER_NAME = /(^|:)(serve(-static)?|dev|preview|start)$/;

/** The name of a test runner that the target starts in a way that is not understood. */
export function otherRunner(target: Target, commands: readonly Command[]): string | undefined {
  const lines = commands
    .filter(({ program }) => program !== 'eslint')
    .map(({ program, args }) => [program, ...args].join(' '));
  for (const line of [target.executor ?? '', ...lines]) {
    const name = RUNNERS.exec(line)?.[1];
    if (name) return name;
  }
  return undefined;
}

export function isNamedLikeTests(name: string): boolean {
  return TEST_NAME.test(name) && !OTHER_CHECK.test(name);
}

/** The sign that a target's tests reach their subject over a socket or as a process, which no import shows. */
export function endToEndSign(
  name: string,
  project: Project,
  projects: readonly Project[],
): string | undefined {
  const target = project.targets[name]!;
  const label = [name, project.name, project.root, ...project.tags].find((text) => END_TO_END.test(text));
  if (label) return `"${label}" marks it as end-to-end`;
  if (effectiveOptions(target)['devServerTarget']) return 'it starts a server';
  const keepsRunning = (needed: string) =>
    projects.some((other) => other.targets[needed.replace(`${other.name}:`, '')]?.continuous);
  const server = target.dependsOn?.find((needed) => SERVER_NAME.test(needed) || keepsRunning(needed));
  return server && `it depends on the server "${server}"`;
}
