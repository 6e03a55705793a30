import { brokenTexts, sampleFunctions, type Subject } from '@nx-impact/core/audit/sample';
import {
  checkGroup,
  type Claim,
  findControl,
  type Finding,
  groupClaims,
  type TestFile,
} from '@nx-impact/core/audit/search';
import { languageOf } from '@nx-impact/core/languages/registry';
import { UserError } from '@nx-impact/core/model/error';
import type { Snapshot } from '@nx-impact/core/model/snapshot';
import type { NarrowableTarget } from '@nx-impact/core/model/test-target';
import { projectFinder, type Workspace } from '@nx-impact/core/model/workspace';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { analyse } from '../analysis/analyse';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { type Scratch, withScratch } from './scratch';
import { createTrial } from './trial';

export interface AuditRequest {
  readonly cwd: string;
  readonly count: number;
  readonly seed: number;
  readonly targets?: readonly string[] | undefined;
  progress(message: string): void;
}

export interface Audit {
  readonly subjects: readonly Subject[];
  readonly claims: readonly Claim[];
  readonly findings: readonly Finding[];
  /** A selected test that the sample did break. Without one, an audit that finds nothing may have proved nothing. */
  readonly control: TestFile | undefined;
}

/** Breaks a sample of functions in a copy of the checkout, and runs the tests that the selection would skip. */
export async function audit(request: AuditRequest): Promise<Audit> {
  const checkout = await openSnapshot(findWorkspaceRoot(request.cwd));
  const workspace = await loadWorkspace(checkout);
  const all = await loadTestTargets(workspace, checkout, request.targets);
  const targets = all.filter((target) => target.kind === 'narrowable');
  if (targets.length === 0) {
    throw new UserError(
      'No test target can be narrowed, so there is nothing to audit: run nx-impact doctor.',
    );
  }
  const files = candidateFiles(checkout, workspace, targets);
  const subjects = await sampleFunctions(checkout, files, request.count, request.seed);
  if (subjects.length === 0) {
    throw new UserError('The tested projects have no function to break: name other targets with --target.');
  }

  request.progress('Copying the checkout');
  return withScratch(checkout, async (scratch) => {
    const claims = await claimsAbout(subjects, scratch, request);
    const trial = createTrial(scratch, targets);
    const groups = groupClaims(claims);
    const findings: Finding[] = [];
    for (const [index, group] of groups.entries()) {
      request.progress(`Running skipped tests, group ${index + 1} of ${groups.length}`);
      findings.push(...(await checkGroup(group, trial)));
    }
    request.progress('Checking that a selected test does fail');
    return { subjects, claims, findings, control: await findControl(claims, subjects, trial) };
  });
}

/** The code, other than tests, of the projects that have these targets and of those that they depend on. */
function candidateFiles(
  { files }: Snapshot,
  { projects }: Workspace,
  targets: readonly NarrowableTarget[],
): string[] {
  const reached = new Set(targets.map(({ project }) => project));
  for (const name of reached) {
    projects.find((project) => project.name === name)?.dependencies.forEach((other) => reached.add(other));
  }
  const tests = new Set(targets.flatMap(({ suites }) => suites.flatMap((suite) => suite.tests)));
  const tested = new Set(targets.map(({ language }) => language));
  const projectOf = projectFinder(projects);
  return [...files]
    .filter(([path, { mode }]) => {
      const language = languageOf(path);
      const isCode = language && tested.has(language.name) && (mode === 'file' || mode === 'executable');
      return isCode && !language.isTest(path) && !tests.has(path) && reached.has(projectOf(path)?.name ?? '');
    })
    .map(([path]) => path);
}

/** Asks for a selection with each function broken in turn, exactly as `select` does. */
async function claimsAbout(
  subjects: readonly Subject[],
  scratch: Scratch,
  { targets, progress }: AuditRequest,
): Promise<Claim[]> {
  const claims = new Map<string, TestFile & { skippedFor: Subject[] }>();
  for (const [index, subject] of subjects.entries()) {
    progress(`Selecting for function ${index + 1} of ${subjects.length}`);
    const { selection, targets: described } = await scratch.withEdits(brokenTexts([subject]), () =>
      analyse({ cwd: scratch.root, range: { base: 'HEAD', head: '' }, targets }),
    );
    const opaque = described.find((target) => target.kind === 'opaque');
    if (opaque && selection.targets.length === 0) {
      throw new UserError(
        `No target can be narrowed in the copy of the checkout, so fix this and try again. ${opaque.project}:${opaque.target}: ${opaque.reason}`,
      );
    }
    for (const { project, target, selected, skipped } of selection.targets) {
      const claimOn = (file: string) => {
        const key = JSON.stringify([project, target, file]);
        return claims.get(key) ?? claims.set(key, { project, target, file, skippedFor: [] }).get(key)!;
      };
      selected.forEach(claimOn);
      for (const file of skipped) claimOn(file).skippedFor.push(subject);
    }
  }
  return [...claims.values()];
}
