import {
  brokenTexts,
  checkGroup,
  type Claim,
  findControl,
  type Finding,
  groupClaims,
  sampleFunctions,
  type Subject,
  type TestFile,
} from '@nx-impact/core/audit';
import { writtenPackages } from '@nx-impact/core/packages';
import { languageOf } from '@nx-impact/core/graph';
import {
  type NarrowableTarget,
  projectFinder,
  type Snapshot,
  UserError,
  type Workspace,
} from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot';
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
  const sample = await sampleFunctions(checkout, files, request.count, request.seed);
  if (sample.length === 0) {
    throw new UserError('The tested projects have no function to break: name other targets with --target.');
  }

  request.progress('Copying the checkout');
  return withScratch(checkout, await writtenPackages(checkout, workspace), async (scratch) => {
    const { subjects, claims } = await claimsAbout(sample, scratch, request);
    const trial = createTrial(scratch, targets, checkout, workspace);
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

/**
 * The code of the projects that have these targets and of those that they depend on. Tests are left out, and so is
 * what runners load for themselves: with one of those files broken no test is skipped, or no runner starts.
 */
function candidateFiles(
  { files }: Snapshot,
  { projects }: Workspace,
  targets: readonly NarrowableTarget[],
): string[] {
  const reached = new Set(targets.map(({ project }) => project));
  for (const name of reached) {
    projects.find((project) => project.name === name)?.dependencies.forEach((other) => reached.add(other));
  }
  const suites = targets.flatMap((target) => target.suites);
  const spared = new Set(
    suites.flatMap((suite) => [...suite.tests, ...suite.configFiles, ...suite.toolModules]),
  );
  const tested = new Set(targets.map(({ language }) => language));
  const projectOf = projectFinder(projects);
  return [...files]
    .filter(([path, { mode }]) => {
      const language = languageOf(path);
      const isCode = language && tested.has(language.name) && (mode === 'file' || mode === 'executable');
      return (
        isCode && !language.isTest(path) && !spared.has(path) && reached.has(projectOf(path)?.name ?? '')
      );
    })
    .map(([path]) => path);
}

/** Asks for a selection with each function broken in turn, exactly as `select` does. */
async function claimsAbout(
  sample: readonly Subject[],
  scratch: Scratch,
  { targets, progress }: AuditRequest,
): Promise<{ subjects: Subject[]; claims: Claim[] }> {
  const select = () => analyse({ cwd: scratch.root, range: { base: 'HEAD', head: '' }, targets });
  const intact = await select();
  const opaque = intact.targets.find((target) => target.kind === 'opaque');
  if (opaque && intact.selection.targets.length === 0) {
    throw new UserError(
      `No target can be narrowed in the copy of the checkout, so fix this and try again. ${opaque.project}:${opaque.target}: ${opaque.reason}`,
    );
  }

  const subjects: Subject[] = [];
  const claims = new Map<string, TestFile & { skippedFor: Subject[] }>();
  for (const [index, subject] of sample.entries()) {
    progress(`Selecting for function ${index + 1} of ${sample.length}`);
    const { selection } = await scratch.withEdits(brokenTexts([subject]), select).catch((error: unknown) => {
      if (error instanceof UserError) return { selection: undefined };
      throw error;
    });
    // Nx or a runner needs this function to start, as it may one of a local plugin. That says nothing of the selection.
    if (!selection || selection.targets.length < intact.selection.targets.length) {
      progress(`Leaving out ${subject.id}, without which a config does not load`);
      continue;
    }
    subjects.push(subject);
    for (const { project, target, selected, skipped } of selection.targets) {
      const claimOn = (file: string) => {
        const key = JSON.stringify([project, target, file]);
        return claims.get(key) ?? claims.set(key, { project, target, file, skippedFor: [] }).get(key)!;
      };
      selected.forEach(claimOn);
      for (const file of skipped) claimOn(file).skippedFor.push(subject);
    }
  }
  return { subjects, claims: [...claims.values()] };
}
