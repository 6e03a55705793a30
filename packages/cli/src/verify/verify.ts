import colours from 'picocolors';
import type { ChangeRange } from '@nx-impact/core/model';
import { verify, type VerifiedFunction, type VerifyRequest } from '@nx-impact/plugin/verify';
import { inertJson, inertLine } from '../reports/inert';
import { verificationLines, verificationSentence } from '../reports/verification';
import { shortened } from './display';

export interface VerifyFlags extends ChangeRange {
  readonly target?: string[];
  readonly failOn?: string[];
  readonly budget: number;
  readonly json?: boolean;
}

export async function verifyCommand({
  target,
  failOn = [],
  budget,
  json,
  ...range
}: VerifyFlags): Promise<void> {
  const functions = await verifyWithProgress({
    cwd: process.cwd(),
    range,
    targets: target,
    budgetSeconds: budget,
  });
  const text = [...verificationLines(functions), colours.bold(verificationSentence(functions))].join('\n');
  console.log(json ? inertJson({ schemaVersion: 1, functions }) : text);
  if (functions.some(({ verdict }) => failOn.includes(verdict))) process.exitCode = 1;
}

export async function verifyWithProgress(
  request: Omit<VerifyRequest, 'progress'>,
): Promise<VerifiedFunction[]> {
  const { functions } = await verify({
    ...request,
    progress: (message) => console.error(inertLine(message)),
  });
  return functions.map(shortened);
}
