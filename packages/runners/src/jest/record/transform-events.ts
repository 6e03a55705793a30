// A transformer may read more than its module, as a Babel macro does. When Jest serves the code from its cache, nothing
// is read, so what was is kept in the same cache.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { isOwnPath, unobserved, writeWhole, type Event, type Session } from '../../record';

const NOT_FOLLOWED: Event = {
  ...{ kind: 'gap', value: 'transformer', time: 0 },
  gap: { kind: 'process', note: 'loads a module whose transformer starts a process or a thread' },
};

export function keepTransformEvents(
  cache: string,
  path: string,
  code: string,
  events: Event[],
  { root }: Session,
): void {
  const lasting = events.flatMap((event): Event[] => {
    if (event.kind === 'child') return [NOT_FOLLOWED];
    const hasPath = /^(read|probe|list|load|write|link)$/.test(event.kind);
    const isElsewhere = hasPath && (!isOwnPath(root, event.value) || event.value.startsWith(cache));
    return isElsewhere || /^(write|link|serve)$/.test(event.kind) ? [] : [{ ...event, found: undefined }];
  });
  if (lasting.length === 0 || !isOwnPath(root, path)) return;
  // A hit does less than the miss that made the entry.
  const all = [...keptTransformEvents(cache, path, code), ...lasting];
  const distinct = new Map(all.map((event) => [`${event.kind} ${event.value}`, { ...event, time: 0 }]));
  unobserved(() =>
    attempt(() => {
      mkdirSync(cache, { recursive: true });
      writeWhole(fileOf(cache, path, code), JSON.stringify([...distinct.values()]));
    }),
  );
}

export function keptTransformEvents(cache: string, path: string, code: string): Event[] {
  const file = fileOf(cache, path, code);
  return unobserved(() => (existsSync(file) && attempt(() => JSON.parse(readFileSync(file, 'utf8')))) || []);
}

function fileOf(cache: string, path: string, code: string): string {
  return join(cache, `${createHash('sha1').update(`${path}\0`).update(code).digest('hex')}.json`);
}
