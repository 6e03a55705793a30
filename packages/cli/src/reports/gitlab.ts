import { inertJson } from './inert';
import type { Review } from './review';
import { annotationsOf } from './verification';

/** GitLab's Code Quality report. */
export function gitlabReport({ folder, verdict, verified }: Review): string {
  const differences = annotationsOf(verified).map(({ id, lines, ...place }) => ({
    ...place,
    id: `differs ${id}`,
    rule: 'differs',
    severity: 'warning',
    message: lines.join(' '),
  }));
  return inertJson(
    [...verdict.findings, ...differences].map(({ id, rule, severity, message, file, line }) => ({
      description: message,
      check_name: rule,
      fingerprint: id,
      severity: severity === 'error' ? 'major' : 'minor',
      location: { path: folder + file, lines: { begin: line } },
    })),
  );
}
