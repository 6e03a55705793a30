import { posix } from 'node:path';
import type { Outline, OutlineItem } from '../../model/outline';
import { isTestFile } from '../navigate';

export type Evidence = 'changed' | 'entry-point' | 'route' | 'service' | 'model';

/** Each outweighs all that follow it together. */
const strongestFirst: readonly Evidence[] = ['changed', 'entry-point', 'route', 'service', 'model'];

/** What shows a file's role: the words of its name or folder, or an item of its outline. */
const roles: readonly { role: Evidence; path: RegExp; item?: OutlineItem['kind'] }[] = [
  { role: 'entry-point', path: /\/(main|server|app|cli|bin|manage)$/, item: 'main-guard' },
  { role: 'route', path: /\b(route|router|controller|handler|endpoint)s?\b/, item: 'route' },
  { role: 'service', path: /\b(services?|repositor(y|ies))\b/ },
  { role: 'model', path: /\b(models?|entit(y|ies)|schemas?|dtos?)\b/, item: 'model' },
];

export function evidenceFor(file: string, changed: boolean, outline: Outline | undefined): Evidence[] {
  const { dir, name } = posix.parse(file);
  const words = `${posix.basename(dir)}/${name}`
    .replace(/(?<=[a-z])(?=[A-Z])|(?<!\/)_+(?!_*$)/g, ' ')
    .replaceAll('_', '')
    .toLowerCase();
  const shown = roles.filter(
    ({ path, item }) => path.test(words) || outline?.items.some(({ kind }) => kind === item),
  );
  return [
    ...(changed ? ['changed' as const] : []),
    ...(isTestFile(file) ? [] : shown.map(({ role }) => role)),
  ];
}

export function weightOf(evidence: readonly Evidence[]): number {
  return evidence.reduce((weight, kind) => weight + 2 ** -strongestFirst.indexOf(kind), 0);
}
