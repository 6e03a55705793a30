import { inertJson } from './inert';
import type { Review } from './review';

/** GitLab's Code Quality report. */
export function gitlabReport({ folder, verdict }: Review): string {
  return inertJson(
    verdict.findings.map(({ id, rule, severity, message, file, line }) => ({
      description: message,
      check_name: rule,
      fingerprint: id,
      severity: severity === 'error' ? 'major' : 'minor',
      location: { path: folder + file, lines: { begin: line } },
    })),
  );
}
