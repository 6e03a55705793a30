import type { Target } from '@nx-impact/core/model';

/** A target's options, with its default configuration applied. */
export function effectiveOptions(target: Target): Readonly<Record<string, unknown>> {
  return { ...target.options, ...target.configurations[target.defaultConfiguration ?? ''] };
}
