import { SAVE_RECORDS } from './records';
import { execOf, indented, setUp, type WorkflowSettings } from './set-up';
import { BASE_FOR_SHARDS, shardJobs } from './shards';

export function workflow(settings: WorkflowSettings): string {
  const { branch } = settings;
  const isSharded = settings.shards > 1;
  const exec = execOf(settings);
  const targets = settings.targets.join(' ');
  return `name: nx-impact

on:
  push:
    branches: ['${branch}']
  pull_request:
  merge_group:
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
    timeout-minutes: 60
    permissions:
      actions: read
      contents: read
      pull-requests: write
${isSharded ? BASE_FOR_SHARDS : ''}\
    steps:
${setUp(settings)}
      # A selection is only as good as its base, so this finds the last commit that passed.
      - uses: nrwl/nx-set-shas@v5
        id: shas
        with:
          main-branch-name: '${branch}'
          # In a queue that rebases, the previous commit is part of the same pull request, and was never tested.
          use-previous-merge-group-commit: false
      - name: Gate and review
        id: review
        run: ${exec} nx-impact review --target ${targets} --format github --write "markdown=$RUNNER_TEMP/review.md"
${isSharded ? '' : `${indented(testSteps(exec, targets))}\n`}\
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
${isSharded ? shardJobs(settings) : ''}
  nightly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
${setUp(settings)}
      - name: Every test, checked against the selection for the last day
        env:
          NX_IMPACT: shadow
        run: |
          rm -f .nx/impact/shadow.json
          NX_BASE=$(git rev-list -1 --first-parent --before='1 day ago' HEAD)
          export NX_BASE="\${NX_BASE:-HEAD}"
          ${exec} nx run-many --targets ${targets} --skip-nx-cache
${indented(SAVE_RECORDS)}
      - name: Shadow report
        if: \${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: nx-impact-shadow
          path: .nx/impact/shadow.json
          include-hidden-files: true
`;
}

function testSteps(exec: string, targets: string): string {
  return `- name: Affected tests
  if: \${{ !cancelled() && steps.review.outcome != 'skipped' && steps.shas.outputs.noPreviousBuild != 'true' }}
  run: ${exec} nx-impact run --target ${targets}
# With no earlier pass, the base is only the previous commit, and a test may have failed there already.
- name: Every test
  if: \${{ !cancelled() && steps.shas.outputs.noPreviousBuild == 'true' }}
  run: ${exec} nx run-many --targets ${targets}
${SAVE_RECORDS}`;
}
