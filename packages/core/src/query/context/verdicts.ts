/** `silent` is what passing tests printed, and lists of files such as a table of coverage. */
type Verdict = 'failed' | 'silent' | 'unknown';

/** A line by which a runner says how a test ended. With `until`, the verdict also holds for the lines that follow. */
interface Marker {
  readonly line: RegExp;
  readonly verdict: Verdict;
  readonly until?: RegExp;
}

const UNINDENTED = /^\S/;
const BLANK = /^\s*$/;
const NEXT_SECTION = /^={3,} .* ={3,}$/;
const NEXT_MARKER = /(?!)/;

/** The first that matches a line counts. */
const markers: readonly Marker[] = [
  // Jest, Vitest, and Go for a whole package.
  { line: /^\s*FAIL\s/, verdict: 'failed', until: NEXT_MARKER },
  { line: /^\s*PASS\s/, verdict: 'silent', until: UNINDENTED },
  { line: /^\s*(Test Suites:|Test Files\s)/, verdict: 'unknown', until: NEXT_MARKER },
  { line: /^-{3,}\|-{3,}/, verdict: 'silent', until: BLANK },
  { line: /^\s*[✓✔√↓○] /, verdict: 'silent' },
  // Vitest.
  { line: /^std(out|err) \| /, verdict: 'silent', until: BLANK },
  { line: /^⎯+ (Failed|Unhandled|Uncaught) /, verdict: 'failed', until: NEXT_MARKER },
  { line: /^\s*(×|❯ .* \| \d+ failed)/, verdict: 'failed' },
  // pytest.
  { line: /^=+ (FAILURES|ERRORS) =+$/, verdict: 'failed', until: NEXT_SECTION },
  {
    line: /^=+ (PASSES|X\w+|warnings summary|slowest|tests coverage)\b.* =+$/,
    verdict: 'silent',
    until: NEXT_SECTION,
  },
  { line: /(^|\] )(FAILED|ERROR) \S+\.py\b|\.py::.* (FAILED|ERROR)\b/, verdict: 'failed' },
  { line: /\b(PASSED|SKIPPED|XFAIL|XPASS)\b|^\S+\.py [.sxX]*\s*(\[ *\d+%\])?$/, verdict: 'silent' },
  // Go.
  { line: /^\s*--- FAIL: |^panic: /, verdict: 'failed', until: NEXT_MARKER },
  { line: /^\s*--- (PASS|SKIP): /, verdict: 'silent', until: UNINDENTED },
  // Nx and package managers repeat the command, which may name a config or any test.
  { line: /^[>$] \S|^Warning: command "/, verdict: 'silent' },
];

/** Under `-v`, Go prints a test's log before it says how the test ended. */
const GO_TEST_STARTS = /^=== (?:RUN|CONT|NAME) +(\S+)/;
const GO_TEST_ENDS = /^\s*--- (PASS|SKIP|FAIL): (\S+)/;

/** Sorts one task's output into what its runner reports as failures, and what it does not account for. */
export function byVerdict(lines: readonly string[]): Record<Verdict, string[]> {
  const sorted: Record<Verdict, string[]> = { failed: [], silent: [], unknown: [] };
  const goVerdicts = goVerdictsIn(lines);
  let open: Pick<Marker, 'verdict' | 'until'> | undefined;
  for (const line of lines) {
    if (open?.until?.test(line)) open = undefined;
    const [, goTest] = GO_TEST_STARTS.exec(line) ?? [];
    if (goTest) open = { verdict: goVerdicts.get(goTest) ?? 'unknown' };
    const marker = markers.find((each) => each.line.test(line));
    if (marker?.until) open = marker;
    sorted[(marker ?? open)?.verdict ?? 'unknown'].push(line);
  }
  return sorted;
}

function goVerdictsIn(lines: readonly string[]): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>();
  for (const line of lines) {
    const [, result, test = ''] = GO_TEST_ENDS.exec(line) ?? [];
    // Two packages may each have a test of one name.
    if (result && verdicts.get(test) !== 'failed')
      verdicts.set(test, result === 'FAIL' ? 'failed' : 'silent');
  }
  return verdicts;
}
