import { InvalidArgumentError, Option, type Command } from 'commander';
import { formats, type Format } from '../reports/formats';
import type { ReportFile } from '../review/publish';

const names = Object.keys(formats);

export function withReports(command: Command): Command {
  return command
    .addOption(new Option('--format <name>', 'what to print').choices(names).default('terminal'))
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--write <format=file...>', 'also write these reports to files', reportFiles);
}

function reportFiles(value: string, previous: readonly ReportFile[] = []): ReportFile[] {
  const [, format = '', file = ''] = /^(\w+)=(.+)$/.exec(value) ?? [];
  if (!names.includes(format)) {
    throw new InvalidArgumentError(`Give format=file, where the format is one of ${names.join(', ')}.`);
  }
  return [...previous, { format: format as Format, file }];
}
