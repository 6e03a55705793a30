// What a config throws may hold a secret, such as a failed command with its token. So the text is kept apart from the
// answers, which are cached and end up in published reports, and only `doctor` prints it.
import type { TargetId } from '@nx-impact/core/model';
import type { ProbeAnswer } from './protocol';

export interface ConfigError extends TargetId {
  readonly text: string;
}

const errors = new Map<string, ConfigError>();

/** What the configs that this process has had loaded threw. It is for the terminal only. */
export function configErrors(): ConfigError[] {
  return [...errors.values()];
}

export function withoutErrorText({ project, target }: TargetId, answer: ProbeAnswer): ProbeAnswer {
  if (answer.outcome.kind === 'settings') return answer;
  const { errorText, ...outcome } = answer.outcome;
  if (errorText) errors.set(`${project}:${target}`, { project, target, text: errorText });
  return { ...answer, outcome };
}
