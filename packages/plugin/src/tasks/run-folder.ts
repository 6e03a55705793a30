import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Plan } from '@nx-impact/runners/narrowing';

export const PLAN_FILE = 'plan.json';

/** Holds what one command needs while it runs. It is outside the workspace, which may be read-only or watched. */
export function runFolder(id: string): string {
  return join(tmpdir(), `nx-impact-run-${id}`);
}

/** Creates the folder, with one file in it, and returns that file's path. */
export function writeRunFile(id: string, name: string, content: unknown): string {
  mkdirSync(runFolder(id), { mode: 0o700 });
  const path = join(runFolder(id), name);
  writeFileSync(path, JSON.stringify(content));
  return path;
}

export function readPlan(id: string): Plan {
  return JSON.parse(readFileSync(join(runFolder(id), PLAN_FILE), 'utf8'));
}
