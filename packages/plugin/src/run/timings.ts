import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UserError } from '@nx-impact/core/model';
import { surveyWorkspace } from '../records/survey';

/** By test file, the milliseconds that it takes. */
export type Timings = ReadonlyMap<string, number>;

const schema = z.object({
  schemaVersion: z.literal(1),
  milliseconds: z.record(z.string(), z.number().min(0)),
});

/** Shards with different timings would divide the files differently, so a file that cannot be read is an error. */
export function readTimings(path: string): Timings {
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    return new Map(Object.entries(schema.parse(JSON.parse(text)).milliseconds));
  } catch (error) {
    const cause =
      error instanceof z.ZodError ? z.prettifyError(error).replaceAll('\n', ' ') : messageOf(error);
    throw new UserError(`Cannot read the timings in ${path} (${cause}): write them with nx-impact timings.`);
  }
}

/** How long each test file took when it last ran, sorted by path. A file of several targets has its longest time. */
export async function recordedTimings(cwd: string, names: readonly string[] | undefined): Promise<Timings> {
  const { selection } = await surveyWorkspace(cwd, names);
  const entries = selection.targets.flatMap(({ records }) => Object.entries(records?.milliseconds ?? {}));
  const sorted = entries.sort(([a, first], [b, second]) => (a === b ? first - second : a < b ? -1 : 1));
  return new Map(sorted.map(([file, milliseconds]) => [file, Math.round(milliseconds)]));
}
