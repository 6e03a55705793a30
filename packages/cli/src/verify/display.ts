import type { VerifiedFunction } from '@nx-impact/plugin/verify';

const LONGEST_TEXT = 400;
/** So much is kept before the place where two long outcomes part. */
const CONTEXT = 80;

/** Cuts long texts, so that what is left of two outcomes shows where they part. */
export function shortened(verified: VerifiedFunction): VerifiedFunction {
  if (verified.verdict !== 'differs') return verified;
  const { source, input, old, new: next } = verified.witness;
  let shared = 0;
  while (shared < old.length && old[shared] === next[shared]) shared++;
  const from = Math.max(old.length, next.length) > LONGEST_TEXT ? Math.max(0, shared - CONTEXT) : 0;
  return {
    ...verified,
    witness: { source, input: cut(input, 0), old: cut(old, from), new: cut(next, from) },
  };
}

/** A review is published. What the tests pass may be real data, and what a function reads may be a secret. */
export function forReview(verified: VerifiedFunction): VerifiedFunction {
  if (verified.verdict !== 'differs' || verified.witness.source === 'invented') return verified;
  return { ...verified, witness: { source: verified.witness.source, input: '', old: '', new: '' } };
}

function cut(text: string, from: number): string {
  const end = from + LONGEST_TEXT;
  return `${from > 0 ? '…' : ''}${text.slice(from, end)}${text.length > end ? '…' : ''}`;
}
