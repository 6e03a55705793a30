// Traces and records go to shared caches, and whoever can check a digest can try guesses against it. So the digest of
// what may hold a secret is salted, and costs as much to make as that of a password.
import { scryptSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../model/attempt';
import { memoise, memoiseByValue } from '../model/memoise';

const SECRET_NAME = /TOKEN|SECRET|PASS|PWD.|.PWD|KEY|CREDENTIAL|AUTH|PRIVATE|COOKIE|(^|_)PIN($|_)/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s]*:[^/\s]*@/;
const SECRET_FILE =
  /(^|\/)(\.env[^/]*|[^/]*\.env|\.npmrc|\.netrc|[^/]*(secret|credential|password)s?(\.(json|ya?ml|toml|txt))?)$/i;
const BYTES = 12;

export function isSecretVariable(name: string, value: string): boolean {
  return SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value);
}

export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path);
}

/** With Node's settings, scrypt takes 16 MB and some tens of milliseconds. So a process does it once for each secret. */
export const stretched = memoiseByValue(([salt, secret]: readonly [salt: string, secret: string]) =>
  scryptSync(secret, `nx-impact ${salt}`, BYTES).toString('base64url'),
);

/** `label` says where the secret comes from. Every clone of a workspace gets the same digest, and no other workspace does. */
export function digestOfSecret(root: string, label: string, secret: unknown): string {
  return stretched([`${nameOfWorkspace(root)} ${label}`, JSON.stringify(secret)]);
}

const nameOfWorkspace = memoise((root: string): unknown =>
  attempt(() => JSON.parse(readFileSync(join(root, 'package.json'), 'utf8').trimStart()).name),
);
