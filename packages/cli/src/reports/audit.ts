import colours from 'picocolors';
import type { TestFile } from '@nx-impact/core/audit';
import { BREAKAGE_MESSAGE } from '@nx-impact/core/model';
import type { Audit } from '@nx-impact/plugin/audit';
import { counted } from './counted';
import { inertLine } from './inert';

export interface AuditReport {
  readonly schemaVersion: 1;
  readonly seed: number;
  readonly testFiles: number;
  /** `skipped` counts the test files that the selection left out when the function was broken. */
  readonly functions: readonly { readonly id: string; readonly line: number; readonly skipped: number }[];
  readonly misses: readonly (TestFile & { readonly function: string; readonly output: string })[];
  readonly setAside: readonly (TestFile & {
    readonly reason: 'already-failing' | 'unstable';
    readonly output: string;
  })[];
  readonly control: TestFile | null;
}

export function auditReport({ subjects, claims, findings, control }: Audit, seed: number): AuditReport {
  return {
    schemaVersion: 1,
    seed,
    testFiles: claims.length,
    functions: subjects.map((subject) => ({
      id: subject.id,
      line: subject.line,
      skipped: claims.filter(({ skippedFor }) => skippedFor.includes(subject)).length,
    })),
    misses: findings
      .filter((finding) => finding.kind === 'miss')
      .map(({ test, subject, output }) => ({ ...test, function: subject.id, output: ownPartOf(output) })),
    setAside: findings
      .filter((finding) => finding.kind !== 'miss')
      .map(({ test, kind, output }) => ({ ...test, reason: kind, output: ownPartOf(output) })),
    control: control ?? null,
  };
}

/** A report may be published, and what a test or its config prints may hold a secret. */
function ownPartOf(output: string): string {
  return output.includes(BREAKAGE_MESSAGE) ? BREAKAGE_MESSAGE : '';
}

/** The end of what each failing test printed. It is for the terminal only. */
export function failureOutputs({ findings }: Audit): string[] {
  return findings.map(({ test, output }) =>
    [`${test.file}:`, ...output.split('\n'), ''].map(inertLine).join('\n'),
  );
}

const reasons = {
  'already-failing': 'fails with nothing broken',
  unstable: 'failed, but not with any one function broken',
};

export function auditText(report: AuditReport): string {
  const { functions, testFiles, misses, setAside, control, seed } = report;
  const skipped = functions.reduce((sum, entry) => sum + entry.skipped, 0) / functions.length;
  const named = ({ file, project, target }: TestFile) => `${file} (${project}:${target})`;
  const details = [
    `Broke ${counted(functions.length, 'function')} with seed ${seed}.`,
    `On average the selection skipped ${skipped.toFixed(1)} of ${counted(testFiles, 'test file')}.`,
    ...(control ? [`Control: ${named(control)} was selected, and did fail.`] : []),
    ...setAside.map((entry) => `Set aside: ${named(entry)} ${reasons[entry.reason]}.`),
    ...misses.map((miss) => `Missed: ${named(miss)} fails when ${miss.function} is broken.`),
  ];
  return [...details.map(inertLine), verdict(report)].join('\n');
}

function verdict({ misses, control }: AuditReport): string {
  if (misses.length > 0) {
    const advice = 'Check the plugin’s "ignore" option, or add the dependency to "dependencies".';
    return colours.red(`The selection skipped ${counted(misses.length, 'failure')}. ${advice}`);
  }
  return control
    ? colours.green('No miss: no skipped test failed because of a broken function.')
    : colours.yellow(
        'Inconclusive: not even a selected test noticed the sample. Check that the tests pass, or raise --count.',
      );
}
