import type { VerifiedFunction } from '@nx-impact/plugin/verify';

const LONGEST_TEXT = 400;
/** So much is kept before the place where two long outcomes part. */
const CONTEXT = 80;
const SHORTEST_SECRET = 8;

/** Cuts long texts, and hides the values of variables: a function may return one, and a report may be published. */
export function forDisplay(verified: VerifiedFunction, env: NodeJS.ProcessEnv): VerifiedFunction {
  const secrets = Object.entries(env)
    .flatMap(([name, value = '']) => (value.length >= SHORTEST_SECRET ? { name, value } : []))
    .sort((one, other) => other.value.length - one.value.length);
  const masked = (text: string) =>
    secrets.reduce(
      (rest, { name, value }) => rest.replaceAll(JSON.stringify(value).slice(1, -1), () => `$${name}`),
      text,
    );
  if (verified.verdict === 'not-verified')
    return verified.reason === 'does-not-load' ? { ...verified, detail: masked(verified.detail) } : verified;
  if (verified.verdict !== 'differs') return verified;

  const { source, input } = verified.witness;
  const [old, next] = [masked(verified.witness.old), masked(verified.witness.new)];
  let shared = 0;
  while (shared < old.length && old[shared] === next[shared]) shared++;
  const from = Math.max(old.length, next.length) > LONGEST_TEXT ? Math.max(0, shared - CONTEXT) : 0;
  return {
    ...verified,
    witness: { source, input: cut(masked(input), 0), old: cut(old, from), new: cut(next, from) },
  };
}

/** A review is published, and what the tests pass may be real data. */
export function withoutCaptured(verified: VerifiedFunction): VerifiedFunction {
  if (verified.verdict !== 'differs' || verified.witness.source !== 'captured') return verified;
  return { ...verified, witness: { source: 'captured', input: '', old: '', new: '' } };
}

function cut(text: string, from: number): string {
  const end = from + LONGEST_TEXT;
  return `${from > 0 ? '…' : ''}${text.slice(from, end)}${text.length > end ? '…' : ''}`;
}
