import type { Command } from 'commander';
import { registerAudit } from './audit';
import { registerDoctor } from './doctor';
import { registerExec } from './exec';
import { registerExport } from './export';
import { registerGate } from './gate';
import { registerGraph } from './graph';
import { registerHook } from './hook';
import { registerIndex } from './index-workspace';
import { registerMcp } from './mcp';
import { registerQueries } from './queries';
import { registerRecord } from './record';
import { registerReplay } from './replay';
import { registerReview } from './review';
import { registerRun } from './run';
import { registerSelect } from './select';
import { registerVerify } from './verify';

/** Each entry declares its flags here, and imports the code that does the work only when it runs. */
export const commands: readonly ((program: Command) => void)[] = [
  registerSelect,
  registerRun,
  registerRecord,
  registerExec,
  registerDoctor,
  registerIndex,
  registerAudit,
  registerReplay,
  registerVerify,
  registerGate,
  registerReview,
  registerHook,
  registerGraph,
  registerQueries,
  registerExport,
  registerMcp,
];
