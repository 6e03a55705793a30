import type { Command } from 'commander';
import { registerExport } from './export';
import { registerGate } from './gate';
import { registerGraph } from './graph';
import { registerIndex } from './index-workspace';
import { registerQueries } from './queries';
import { registerRun } from './run';
import { registerSelect } from './select';

/** Each entry declares its flags here, and imports the code that does the work only when it runs. */
export const commands: readonly ((program: Command) => void)[] = [
  registerSelect,
  registerRun,
  registerIndex,
  registerGate,
  registerGraph,
  registerQueries,
  registerExport,
];
