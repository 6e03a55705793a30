import { type Blueprint, blueprintOf, type CoreModule, type Fact, SECTIONS } from '@nx-impact/core/blueprint';
import { UserError } from '@nx-impact/core/model';
import { counted } from '../reports/counted';
import { nearestPath } from '../selection/nearest-path';
import { loadGraph } from './load-graph';
import { formatAnswer, section, type Printing } from './print';

export async function blueprint(
  project: string | undefined,
  flags: Printing & { maxTokens: number },
): Promise<void> {
  const { graph, snapshot, workspace } = await loadGraph();
  const { projects } = workspace;
  const names = projects.map(({ name }) => name);
  if (project !== undefined && !names.includes(project)) {
    const hint = names.length > 0 ? `did you mean ${nearestPath(project, names)}?` : 'leave out the name.';
    throw new UserError(`There is no project ${project}: ${hint}`);
  }
  const render = (answer: Blueprint) => `${formatAnswer(flags, answer, describe)}\n`;
  const request = { graph, snapshot, projects, project, maxTokens: flags.maxTokens, render };
  process.stdout.write(render(await blueprintOf(request)));
}

function describe({ project, captured, modules, clusters, totals }: Blueprint): string[] {
  const { files, unparsedFiles, symbols, certain, guessed, external, unresolved } = captured;
  return [
    `Blueprint of ${project ?? 'the workspace'}`,
    `Captured ${counted(symbols, 'symbol')} in ${counted(files, 'file')}, of which ${unparsedFiles} did not parse.`,
    `References: ${certain} certain, ${guessed} guessed, ${external} into packages, ${unresolved} unresolved.`,
    '',
    `Core modules: ${modules.length} of ${totals.modules}`,
    ...modules.flatMap(moduleLines),
    ...section(
      `Clusters: ${clusters.length} of ${totals.clusters}`,
      clusters.map(
        ({ id, name, symbols, cohesion, projects }) =>
          `${id}  ${name}: ${counted(symbols, 'symbol')} in ${projects.join(', ') || 'no project'}, cohesion ${cohesion}`,
      ),
    ),
  ];
}

function moduleLines(module: CoreModule): string[] {
  const { file, project, evidence, omitted } = module;
  const factLine = (fact: Fact) => `    L${fact.line} ${claimOf(fact)}`;
  return [
    '',
    project ? `${file} (${project})` : file,
    ...(evidence.length > 0 ? [`  ${evidence.map(claimOf).join(', ')}`] : []),
    ...SECTIONS.flatMap((title) =>
      module[title].length > 0 ? [`  ${title}`, ...module[title].map(factLine)] : [],
    ),
    ...(omitted > 0 ? [`  and ${omitted} more`] : []),
  ];
}

function claimOf({ text, uncertain }: Fact): string {
  return uncertain ? `${text} (uncertain)` : text;
}
