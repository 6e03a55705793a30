import { randomBytes } from 'node:crypto';
import { WITHHELD, type Observation, type Variables } from '@nx-impact/core/model';
import { digestOfValue } from '@nx-impact/core/trace';

const SECRET_NAME = /TOKEN|SECRET|PASS|PWD.|.PWD|KEY|CREDENTIAL|AUTH|PRIVATE|COOKIE|(^|_)PIN($|_)/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s]*:[^/\s]*@/;

/**
 * Takes the variables as they are now. The result gives them for a trace, which may go to a remote cache. A digest can
 * confirm a guess at a weak password, so that of a secret is withheld unless something read it.
 */
export function takeVariables(): (observations: readonly Observation[]) => Variables {
  const salt = randomBytes(9).toString('base64url');
  const all = Object.entries(process.env).map(([name, value = '']) => ({
    name,
    digest: digestOfValue(salt, name, value) ?? WITHHELD,
    isSecret: SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value),
  }));
  return (observations) => {
    const read = new Set(observations.flatMap(({ variables }) => variables));
    const digests = all.map(({ name, digest, isSecret }) => [
      name,
      isSecret && !read.has(name) ? WITHHELD : digest,
    ]);
    return { salt, digests: Object.fromEntries(digests) };
  };
}
