import type { PackageManager } from '@nx/devkit';

export interface WorkflowSettings {
  readonly branch: string;
  readonly targets: readonly string[];
  readonly packageManager: PackageManager;
  /** Whether `package.json` says which version of it to use. */
  readonly pinsPackageManager: boolean;
  readonly nodeVersionFile: string | undefined;
}

const EXEC: Record<PackageManager, string> = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bun run' };

export function workflow(settings: WorkflowSettings): string {
  const { branch, packageManager } = settings;
  const exec = EXEC[packageManager];
  const targets = settings.targets.join(' ');
  return `name: nx-impact

on:
  push:
    branches: ['${branch}']
  pull_request:
  schedule:
    - cron: '17 3 * * *'

permissions:
  contents: read

concurrency:
  group: \${{ github.workflow }}-\${{ github.event_name }}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event_name == 'pull_request' }}

jobs:
  affected:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      pull-requests: write
    steps:
${setUp(settings)}
      # A selection is only as good as its base, so this finds the last commit that passed.
      - uses: nrwl/nx-set-shas@v4
        with:
          main-branch-name: '${branch}'
      - name: Gate and review
        id: review
        run: ${exec} nx-impact review --target ${targets} --format github --write "markdown=$RUNNER_TEMP/review.md"
      - name: Affected tests
        if: \${{ !cancelled() && steps.review.outcome != 'skipped' }}
        run: ${exec} nx-impact run --target ${targets}
      - name: Summary
        if: \${{ !cancelled() }}
        run: |
          if [ ! -f "$RUNNER_TEMP/review.md" ]; then
            printf '%s\\n' '<!-- nx-impact -->' 'The review could not run. See the log.' > "$RUNNER_TEMP/review.md"
          fi
          cat "$RUNNER_TEMP/review.md" >> "$GITHUB_STEP_SUMMARY"
      # The token of a fork cannot write, so its pull requests have only the summary and the annotations.
      - name: Comment
        if: \${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: \${{ github.token }}
          ISSUES: repos/\${{ github.repository }}/issues
          NUMBER: \${{ github.event.pull_request.number }}
        run: |
          own='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- nx-impact -->"))) | .id'
          ids=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq "$own")
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/\${ids%%$'\\n'*}" --field "body=@$RUNNER_TEMP/review.md"
          else
            gh api --silent --method POST "$ISSUES/$NUMBER/comments" --field "body=@$RUNNER_TEMP/review.md"
          fi

  nightly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
${setUp(settings)}
      - name: Every test, checked against the selection for the last day
        env:
          NX_IMPACT: shadow
        run: |
          NX_BASE=$(git rev-list -1 --first-parent --before='1 day ago' HEAD)
          export NX_BASE="\${NX_BASE:-HEAD}"
          ${exec} nx run-many --targets ${targets} --skip-nx-cache
`;
}

function setUp(settings: WorkflowSettings): string {
  const { nodeVersionFile } = settings;
  return `- uses: actions/checkout@v4
  with:
    fetch-depth: 0
- uses: actions/setup-node@v4
  with:
    ${nodeVersionFile ? `node-version-file: ${nodeVersionFile}` : 'node-version: 22'}
${install(settings)}
- uses: actions/cache@v4
  with:
    path: .nx/impact
    key: nx-impact-\${{ runner.os }}-\${{ github.sha }}
    restore-keys: nx-impact-\${{ runner.os }}-`.replace(/^/gm, ' '.repeat(6));
}

function install({ packageManager, pinsPackageManager }: WorkflowSettings): string {
  switch (packageManager) {
    case 'npm':
      return '- run: npm ci';
    case 'pnpm': {
      const version = pinsPackageManager ? '' : '\n  with:\n    version: 10';
      return `- uses: pnpm/action-setup@v4${version}\n- run: pnpm install --frozen-lockfile`;
    }
    case 'yarn':
      // Yarn 1 needs this flag, and later versions accept it for `--immutable`.
      return '- run: corepack enable\n- run: yarn install --frozen-lockfile';
    case 'bun':
      return '- uses: oven-sh/setup-bun@v2\n- run: bun install --frozen-lockfile';
  }
}
