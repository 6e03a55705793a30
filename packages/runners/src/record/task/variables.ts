import { randomBytes } from 'node:crypto';
import { WITHHELD, type Observation, type Variables } from '@nx-impact/core/model';
import { digestOfValue, isSecretVariable } from '@nx-impact/core/trace';

/**
 * Takes the variables as they are now. The result gives them for a trace, which may go to a remote cache. A digest can
 * confirm a guess at a weak password, so that of a secret is withheld unless something read it.
 */
export function takeVariables(): (observations: readonly Observation[]) => Variables {
  const salt = randomBytes(9).toString('base64url');
  const all = Object.entries(process.env);
  return (observations) => {
    const read = new Set(observations.flatMap(({ variables }) => variables));
    const digests = all.map(([name, value = '']) => [
      name,
      isSecretVariable(name, value) && !read.has(name) ? WITHHELD : digestOfValue(salt, name, value),
    ]);
    return { salt, digests: Object.fromEntries(digests) };
  };
}
