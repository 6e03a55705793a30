import type { VerifiedFunction } from './result';

const SHORTEST_SECRET = 8;
/** These hold ordinary words, such as `production` or a project's name. */
const PUBLIC = /^(NODE_ENV|LANG|LC_\w+|TERM\w*|NX_TASK_\w+|npm_(package|lifecycle)_\w+)$/;

/** Hides the values of variables, since a function may return one and a report may be published. */
export function withoutSecrets(
  verified: VerifiedFunction,
  environments: readonly NodeJS.ProcessEnv[],
): VerifiedFunction {
  const secrets = environments
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value = '']) =>
      value.length >= SHORTEST_SECRET && !PUBLIC.test(name) ? { name, value } : [],
    )
    .sort((one, other) => other.value.length - one.value.length);
  const masked = (text: string) =>
    secrets.reduce(
      (rest, { name, value }) => rest.replaceAll(JSON.stringify(value).slice(1, -1), () => `$${name}`),
      text,
    );

  if (verified.verdict === 'not-verified' && verified.reason === 'does-not-load')
    return { ...verified, detail: masked(verified.detail) };
  if (verified.verdict !== 'differs') return verified;
  const { source, input, old, new: next } = verified.witness;
  return { ...verified, witness: { source, input: masked(input), old: masked(old), new: masked(next) } };
}
