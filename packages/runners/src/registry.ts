import { angularRunner } from './angular/runner';
import { goRunner } from './go/runner';
import { jestRunner } from './jest/runner';
import { nodeTestRunner } from './node-test/runner';
import { playwrightRunner } from './playwright/runner';
import { pytestRunner } from './pytest/runner';
import type { Runner } from './runner';
import { vitestRunner } from './vitest/runner';

/** The first runner that recognises a target describes it. */
export const runners: readonly Runner[] = [
  jestRunner,
  vitestRunner,
  angularRunner,
  playwrightRunner,
  nodeTestRunner,
  pytestRunner,
  goRunner,
];
