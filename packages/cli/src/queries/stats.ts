import { type LanguageStats, type Measured, statsOf } from '@nx-impact/core/query';
import { counted } from '../reports/counted';
import { loadGraph } from './load-graph';
import { printAnswer, section, type Printing } from './print';

export async function stats(flags: Printing): Promise<void> {
  const { graph, workspace } = await loadGraph();
  printAnswer(flags, statsOf(graph, workspace.projects), ({ languages, unparsed, ...coupled }) => [
    `${counted(sum(languages.map(({ files }) => files)), 'file')} in ${counted(languages.length, 'language')}`,
    ...languages.flatMap(languageLines),
    ...section(
      'Not parsed',
      unparsed.map(({ file, reason }) => `${file}: ${reason}`),
    ),
    ...section('Hotspots (callers × callees)', coupled.hotspots.map(measuredLine)),
    ...section('Most coupled files', coupled.coupledFiles.map(measuredLine)),
    ...section('Most coupled projects', coupled.coupledProjects.map(measuredLine)),
  ]);
}

function measuredLine({ id, callers, callees, instability }: Measured): string {
  return `${`${callers} × ${callees}`.padEnd(9)} ${id}  (instability ${instability})`;
}

function languageLines({ language, files, ambiguous, ...counts }: LanguageStats): string[] {
  const row = (title: string, total: number) => `${title.padEnd(10)} ${String(total).padStart(7)}`;
  const tallied = (title: keyof typeof counts) => {
    const parts = Object.entries(counts[title]).map(([name, count]) => `${name} ${count}`);
    return `${row(title, sum(Object.values(counts[title])))}  ${parts.join(', ')}`.trimEnd();
  };
  return section(language, [
    row('files', files),
    tallied('symbols'),
    tallied('edges'),
    tallied('resolved'),
    row('ambiguous', ambiguous),
    tallied('unresolved'),
  ]);
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
