import { UserError } from '../../model/error';
import type { Project } from '../../model/workspace';
import { taskOutputs } from './tasks';
import { filesInTrace } from './trace';
import { byVerdict } from './verdicts';

export interface Mention {
  readonly lines: readonly number[];
  /** Whether a runner names the file in its report of a failure. */
  readonly inFailure: boolean;
}

/** Which of `files` a stack trace or a log names. What passing tests print is no evidence. */
export async function filesInLog(
  log: string,
  files: readonly string[],
  projects: readonly Project[],
): Promise<Map<string, Mention>> {
  const roots = new Map(projects.map(({ name, root }) => [name, root]));
  const mentions = new Map<string, Mention>();
  let namesPassingFiles = false;
  for (const { project = '', lines } of taskOutputs(log, new Set(roots.keys()))) {
    const { failed, unknown } = byVerdict(lines);
    // Passing tests still show which folder a relative path starts from.
    const neighbours = [...(await filesInTrace(lines.join('\n'), files, { onlyCertain: true })).keys()];
    namesPassingFiles ||= neighbours.length > 0;
    const place = { folder: roots.get(project), neighbours };
    for (const passage of [failed, unknown]) {
      for (const [file, named] of await filesInTrace(passage.join('\n'), files, place)) {
        const known = mentions.get(file);
        mentions.set(file, {
          lines: [...new Set([...(known?.lines ?? []), ...named])].sort((a, b) => a - b),
          inFailure: known?.inFailure || passage === failed,
        });
      }
    }
  }
  if (mentions.size === 0) {
    const fault = namesPassingFiles ? 'shows no failure in a' : 'names no';
    throw new UserError(
      `The trace ${fault} source file of this workspace: give a stack trace or a failing test's output.`,
    );
  }

  // Beside a failure, a bare path is most likely from a build's or a linter's list of files.
  const hasFailure = [...mentions.values()].some(({ inFailure }) => inFailure);
  return new Map(
    [...mentions].filter(([, { lines, inFailure }]) => !hasFailure || inFailure || lines.length > 0),
  );
}
