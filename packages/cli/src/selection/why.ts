import { relative, resolve, sep } from 'node:path';
import colours from 'picocolors';
import { projectFinder, type SelectedTest, UserError } from '@nx-impact/core/model';
import type { Judgement } from '@nx-impact/core/select';
import { analyse, type Analysis } from '@nx-impact/plugin/analysis';
import { inertJson, inertLine } from '../reports/inert';
import { nearestPath } from './nearest-path';
import type { SelectFlags } from './select';

interface Answer {
  readonly file: string;
  readonly selected: boolean;
  readonly message: string;
  readonly tests: readonly SelectedTest[];
}

export async function why(test: string, { target, json, ...range }: SelectFlags): Promise<void> {
  const answer = answerFor(test, await analyse({ cwd: process.cwd(), range, targets: target }));
  if (json) return console.log(inertJson({ schemaVersion: 1, ...answer }));
  console.log(`${colours.bold(inertLine(answer.file))} ${inertLine(answer.message)}`);
  for (const { project, target: name, reason } of answer.tests) {
    console.log(`\n${inertLine(`${project}:${name}: it ${reason.message}`)}`);
    for (const { file, line, symbol, note } of reason.chain) {
      const subject = symbol ? `${symbol.slice(file.length + 1)} ` : '';
      console.log(
        `  ${colours.cyan(inertLine(line ? `${file}:${line}` : file))}  ${inertLine(subject + note)}`,
      );
    }
  }
}

function answerFor(
  test: string,
  { workspace, comparison, targets, selection, decisions }: Analysis & Judgement,
): Answer {
  const known = [...new Set(selection.targets.flatMap(({ selected, skipped }) => [...selected, ...skipped]))];
  const typed = test.replaceAll(sep, '/');
  const paths = [relative(workspace.root, resolve(test)).replaceAll(sep, '/'), typed];
  const exact = paths.find((path) => comparison.head.files.has(path));
  const [file, ...others] = exact ? [exact] : known.filter((path) => path.endsWith(`/${typed}`));
  if (others.length > 0)
    throw new UserError(`${test} may be any of ${[file, ...others].join(', ')}: give more of its path.`);
  if (file && known.includes(file)) {
    const tests = selection.tests.filter((each) => each.file === file);
    const decision = decisions.find((each) => each.file === file)?.decision;
    const isSkipped = tests.length === 0 && decision?.runs === false;
    return {
      file,
      selected: !isSkipped,
      message: isSkipped ? `is skipped: ${decision.proof}.` : 'runs.',
      tests,
    };
  }
  const project = file && projectFinder(workspace.projects)(file)?.name;
  const opaque = targets.find((each) => each.kind === 'opaque' && each.project === project);
  if (file && opaque?.kind === 'opaque') {
    const selected = selection.wholeTargets.some(
      (each) => each.project === project && each.target === opaque.target,
    );
    const message = `is not judged on its own. ${project}:${opaque.target} ${selected ? 'runs whole' : 'is not affected'}: ${opaque.reason}`;
    return { file, selected, message, tests: [] };
  }
  const hint =
    known.length > 0 ? `did you mean ${nearestPath(file ?? typed, known)}?` : 'run nx-impact doctor.';
  throw new UserError(`No test target runs ${test}: ${hint}`);
}
