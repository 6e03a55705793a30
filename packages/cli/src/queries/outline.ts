import { UserError } from '@nx-impact/core/model';
import { formatOutline, OUTLINE_SIZE_LIMIT, outlinesOf } from '@nx-impact/core/query';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace';
import { resolve } from 'node:path';
import { workspacePath } from './load-graph';
import { printAnswer, type Printing } from './print';
import { readInput } from './read-input';

export async function outline(typed: string, flags: Printing): Promise<void> {
  const root = findWorkspaceRoot(process.cwd());
  const file = workspacePath(root, typed);
  const text = await readInput(resolve(root, file), OUTLINE_SIZE_LIMIT);
  const answer = (await outlinesOf(new Map([[file, text]]))).get(file)!;
  if ('unparsed' in answer) throw new UserError(`Cannot outline ${file}: ${answer.unparsed}.`);
  printAnswer(flags, answer, () => [file, '', ...formatOutline(answer).split('\n')]);
}
