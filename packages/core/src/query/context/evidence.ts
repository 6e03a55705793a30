import { posix } from 'node:path';
import type { Outline, OutlineItem } from '../../model/outline';
import { isTestFile } from '../navigate';

export type Evidence =
  'failing-test' | 'failure-frame' | 'changed' | 'entry-point' | 'route' | 'service' | 'model';

/** Each outweighs all that follow it together. */
const strongestFirst: readonly Evidence[] = [
  'failing-test',
  'failure-frame',
  'changed',
  'entry-point',
  'route',
  'service',
  'model',
];

/** What shows a file's role: the words of its name or folder, or an item of its outline. */
const roles: readonly { role: Evidence; path: RegExp; item?: OutlineItem['kind'] }[] = [
  { role: 'entry-point', path: /\/(main|server|app|cli|bin|manage)$/, item: 'main-guard' },
  { role: 'route', path: /\b(route|router|controller|handler|endpoint)s?\b/, item: 'route' },
  { role: 'service', path: /\b(services?|repositor(y|ies))\b/ },
  { role: 'model', path: /\b(models?|entit(y|ies)|schemas?|dtos?)\b/, item: 'model' },
];

export interface Role {
  readonly role: Evidence;
  /** Where the outline shows it. Undefined when only the path suggests it. */
  readonly line: number | undefined;
}

export interface Circumstances {
  readonly changed?: boolean;
  /** Whether a runner names the file in its report of a failure. */
  readonly inFailure?: boolean | undefined;
}

export function evidenceFor(
  file: string,
  outline: Outline | undefined,
  { changed, inFailure }: Circumstances = {},
): Evidence[] {
  const partInFailure: Evidence = isTestFile(file) ? 'failing-test' : 'failure-frame';
  return [
    ...(inFailure ? [partInFailure] : []),
    ...(changed ? ['changed' as const] : []),
    ...rolesOf(file, outline).map(({ role }) => role),
  ];
}

export function rolesOf(file: string, outline: Outline | undefined): Role[] {
  if (isTestFile(file)) return [];
  const { dir, name } = posix.parse(file);
  const words = `${posix.basename(dir)}/${name}`
    .replace(/(?<=[a-z])(?=[A-Z])|(?<!\/)_+(?!_*$)/g, ' ')
    .replaceAll('_', '')
    .toLowerCase();
  return roles.flatMap(({ role, path, item }) => {
    const line = outline?.items.find(({ kind }) => kind === item)?.line;
    return line !== undefined || path.test(words) ? [{ role, line }] : [];
  });
}

export function weightOf(evidence: readonly Evidence[]): number {
  return evidence.reduce((weight, kind) => weight + 2 ** -strongestFirst.indexOf(kind), 0);
}
