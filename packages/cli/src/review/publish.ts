import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { UserError } from '@nx-impact/core/model';
import { formats, type Format } from '../reports/formats';
import type { Review } from '../reports/review';

export interface ReportFile {
  readonly format: Format;
  readonly file: string;
}

export interface ReportFlags {
  readonly format: Format;
  readonly write?: readonly ReportFile[];
}

export async function publish(review: Review, { format, write = [] }: ReportFlags): Promise<void> {
  const render = async (format: Format) => (await formats[format]())(review);
  console.log(await render(format));
  for (const { format, file } of write)
    await save(file, `${stripVTControlCharacters(await render(format))}\n`);
  process.exitCode = review.verdict.passed ? 0 : 1;
}

async function save(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, text);
  } catch (error) {
    throw new UserError(
      `Could not write ${file} (${(error as NodeJS.ErrnoException).code}): choose another path.`,
    );
  }
}
