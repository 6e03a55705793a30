import colours from 'picocolors';
import type { TestNotice, VerifiedFunction } from '@nx-impact/plugin/verify';
import { counted } from './counted';
import { code, inertLine, prose } from './inert';

const PAINTS = {
  differs: colours.red,
  'not-verified': colours.yellow,
  'no-difference': colours.green,
  equivalent: colours.green,
};
const ORDER = Object.keys(PAINTS);
const MAX_FILES = 3;

export function verificationSentence(functions: readonly VerifiedFunction[]): string {
  const tally = ORDER.flatMap((verdict) => {
    const count = functions.filter((each) => each.verdict === verdict).length;
    return count > 0 ? `${count} ${verdict}` : [];
  });
  return `${counted(functions.length, 'changed function')}${tally.length > 0 ? `: ${tally.join(', ')}` : ''}`;
}

/** The input and the two outcomes, each with its label. A review leaves out those that come from a test. */
function evidenceOf(verified: VerifiedFunction): (readonly [label: string, text: string])[] {
  if (verified.verdict !== 'differs' || verified.witness.input === '') return [];
  const { input, old, new: next } = verified.witness;
  return [
    ['input', input],
    ['old', old],
    ['new', next],
  ];
}

function explanationOf(verified: VerifiedFunction): string {
  switch (verified.verdict) {
    case 'differs': {
      const why =
        verified.witness.source === 'captured'
          ? 'The input comes from a test'
          : 'The outcomes may hold a secret';
      const withheld =
        verified.witness.input === '' ? `${why}, so only nx-impact verify shows the evidence. ` : '';
      return withheld + noticeSentence(verified.tests);
    }
    case 'equivalent':
      return `It reads only its arguments, and agrees on all that their types allow: ${counted(verified.inputs, 'input')}.`;
    case 'no-difference':
      return `${counted(verified.inputs, 'sampled input')} agreed, and ran the changed lines. This is no proof.`;
    case 'not-verified':
      return verified.detail;
  }
}

function noticeSentence(tests: TestNotice | undefined): string {
  const files = tests?.files ?? [];
  const named =
    files.slice(0, MAX_FILES).join(', ') +
    (files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '');
  switch (tests?.status) {
    case 'notice':
      return `A test notices: ${named}.`;
    case 'miss':
      return `No test notices, though it is called by ${named}.`;
    case 'none':
      return 'No test notices, since none calls it.';
    default:
      return 'Whether a test notices is not known: some failed, were stopped or had no time.';
  }
}

/** What is known of one function, in lines of plain text. */
function detailsOf(verified: VerifiedFunction): string[] {
  return [
    ...evidenceOf(verified).map(([label, text]) => `${`${label}:`.padEnd(7)}${text}`),
    explanationOf(verified),
  ];
}

/** New and removed functions come last, as nothing was tried with them. */
function byUrgency(functions: readonly VerifiedFunction[]): VerifiedFunction[] {
  const rank = (each: VerifiedFunction) =>
    each.verdict === 'not-verified' && ['new', 'removed'].includes(each.reason)
      ? ORDER.length
      : ORDER.indexOf(each.verdict);
  return functions.toSorted((one, other) => rank(one) - rank(other));
}

export function verificationLines(functions: readonly VerifiedFunction[]): string[] {
  return byUrgency(functions).flatMap((verified) => [
    `${PAINTS[verified.verdict](verified.verdict)} ${inertLine(verified.id)}`,
    ...detailsOf(verified).map((line) => `  ${inertLine(line)}`),
  ]);
}

export function verificationItems(functions: readonly VerifiedFunction[]): string[] {
  return byUrgency(functions).map((verified) =>
    [
      `- **${verified.verdict}** ${code(verified.id)}: ${prose(explanationOf(verified))}`,
      ...evidenceOf(verified).map(([label, text]) => `  - ${label}: ${code(text)}`),
    ].join('\n'),
  );
}

interface Annotation extends Pick<VerifiedFunction, 'id' | 'file' | 'line'> {
  readonly lines: readonly string[];
}

/** A code host marks the functions that differ. */
export function annotationsOf(functions: readonly VerifiedFunction[] = []): Annotation[] {
  return functions
    .filter(({ verdict }) => verdict === 'differs')
    .map((each) => ({ ...each, lines: [`${each.id} behaves differently.`, ...detailsOf(each)] }));
}
