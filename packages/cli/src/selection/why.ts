import { basename, posix, relative, resolve, sep } from 'node:path';
import colours from 'picocolors';
import {
  projectFinder,
  type RecordStatus,
  type SelectedTest,
  type TargetId,
  UserError,
} from '@nx-impact/core/model';
import { analyse, type Analysis } from '@nx-impact/plugin/analysis';
import { inertJson, inertLine } from '../reports/inert';
import { nearestPath } from './nearest-path';
import type { SelectFlags } from './select';

interface Answer {
  readonly file: string;
  readonly selected: boolean;
  readonly message: string;
  /** What lets it be skipped. */
  readonly skippedBy?: 'proof' | 'record' | undefined;
  readonly tests: readonly SelectedTest[];
  /** For each target that runs it, where records are used. */
  readonly records: readonly (TargetId & RecordStatus)[];
}

export async function why(test: string, { target, json, records, ...range }: SelectFlags): Promise<void> {
  const explains = (file: string) => posix.basename(file) === basename(test);
  const answer = answerFor(
    test,
    await analyse({ cwd: process.cwd(), range, targets: target, records, explains }),
  );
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
  const remarks = answer.records.flatMap((record) => remarksOn(record, answer));
  if (remarks.length > 0) console.log(['', ...remarks.map(inertLine)].join('\n'));
}

/** What the records add to the answer. For a skip by proof they add nothing. */
function remarksOn({ project, target, state, why, gaps }: TargetId & RecordStatus, answer: Answer): string[] {
  if (answer.skippedBy === 'proof') return [];
  const sentences = {
    holds: answer.selected ? [`Its record holds: ${why}.`] : [],
    stale: [`Its record no longer holds: ${why}.`],
    none: ['It has no record.'],
    failed: [],
  }[state];
  const incomplete = gaps.length > 0 ? [`Its record is incomplete: it ${gaps.join(', and ')}.`] : [];
  const prefix = answer.records.length > 1 ? `${project}:${target}: ` : '';
  return [...sentences, ...incomplete].map((sentence) => prefix + sentence);
}

function answerFor(test: string, { workspace, comparison, targets, selection, decisions }: Analysis): Answer {
  const known = [...new Set(selection.targets.flatMap(({ selected, skipped }) => [...selected, ...skipped]))];
  const typed = test.replaceAll(sep, '/');
  const paths = [relative(workspace.root, resolve(test)).replaceAll(sep, '/'), typed];
  const exact = paths.find((path) => comparison.head.files.has(path));
  const [file, ...others] = exact ? [exact] : known.filter((path) => path.endsWith(`/${typed}`));
  if (others.length > 0)
    throw new UserError(`${test} may be any of ${[file, ...others].join(', ')}: give more of its path.`);
  if (file && known.includes(file)) {
    const tests = selection.tests.filter((each) => each.file === file);
    const decided = decisions.filter((each) => each.file === file);
    const records = decided.flatMap(({ project, target, record }) =>
      record ? { project, target, ...record } : [],
    );
    const skips = decided.flatMap(({ decision }) => (decision.runs ? [] : decision));
    const skip = tests.length > 0 ? undefined : (skips.find(({ by }) => by === 'record') ?? skips[0]);
    const verb = skip?.by === 'record' ? 'is skipped by its record' : 'is skipped';
    const message = skip ? `${verb}: ${skip.proof}.` : 'runs.';
    return { file, selected: !skip, message, skippedBy: skip?.by, tests, records };
  }
  const project = file && projectFinder(workspace.projects)(file)?.name;
  const opaque = targets.find((each) => each.kind === 'opaque' && each.project === project);
  if (file && opaque?.kind === 'opaque') {
    const selected = selection.wholeTargets.some(
      (each) => each.project === project && each.target === opaque.target,
    );
    const message = `is not judged on its own. ${project}:${opaque.target} ${selected ? 'runs whole' : 'is not affected'}: ${opaque.reason}`;
    return { file, selected, message, tests: [], records: [] };
  }
  const hint =
    known.length > 0 ? `did you mean ${nearestPath(file ?? typed, known)}?` : 'run nx-impact doctor.';
  throw new UserError(`No test target runs ${test}: ${hint}`);
}
