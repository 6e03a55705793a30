import { readJson, readNxJson, type PackageManager, type Tree } from '@nx/devkit';
import { UserError } from '@nx-impact/core/model';
import { workflow } from './workflow';

const PATH = '.github/workflows/nx-impact.yml';

const LOCKFILES: readonly (readonly [string, PackageManager])[] = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
];

export interface CiWorkflowOptions {
  readonly targets?: readonly string[];
  readonly shards?: number;
}

export default function ciWorkflow(tree: Tree, { targets = ['test'], shards = 1 }: CiWorkflowOptions): void {
  const nxJson = readNxJson(tree);
  const branch = (nxJson?.defaultBase ?? 'main').replace(/^origin\//, '');
  // They are written into commands, where GitHub would also evaluate `${{ }}` whatever the quotes.
  const awkward = [branch, ...targets].find((name) => !/^[\p{L}\p{N}_][\p{L}\p{N}_:./-]*$/u.test(name));
  if (awkward !== undefined) {
    throw new UserError(
      `Cannot write "${awkward}" into a workflow: use a name of letters, digits and _:./- only.`,
    );
  }

  const text = workflow({
    branch,
    targets,
    shards,
    packageManager:
      nxJson?.cli?.packageManager ?? LOCKFILES.find(([file]) => tree.exists(file))?.[1] ?? 'npm',
    pinsPackageManager: tree.exists('package.json') && 'packageManager' in readJson(tree, 'package.json'),
    nodeVersionFile: ['.nvmrc', '.node-version'].find((file) => tree.exists(file)),
  });
  const existing = tree.read(PATH, 'utf8')?.replaceAll('\r\n', '\n');
  if (existing === undefined) tree.write(PATH, text);
  else if (existing !== text)
    throw new UserError(`${PATH} exists and differs: delete it to generate it again.`);
}
