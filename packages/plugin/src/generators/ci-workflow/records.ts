export const RECORDS = '.nx/impact/records';

const PREFIX = 'nx-impact-records-${{ runner.os }}';
const OF_TRUNK = `${PREFIX}-trunk`;
const OF_PULL = `${PREFIX}-pull-\${{ github.event.number }}`;
// An entry cannot be overwritten, so each attempt has a key of its own, and the newest with the prefix is restored.
const ATTEMPT = '${{ github.run_id }}-${{ github.run_attempt }}';

export const RESTORE_RECORDS = `- name: Records of the default branch
  uses: actions/cache/restore@v6
  with:
    path: ${RECORDS}
    key: ${OF_TRUNK}-${ATTEMPT}
    restore-keys: ${OF_TRUNK}-
# The two folders merge. GitHub shows what a pull request saves to that pull request alone, whatever its key.
- name: Records of this pull request
  if: github.event_name == 'pull_request'
  uses: actions/cache/restore@v6
  with:
    path: ${RECORDS}
    key: ${OF_PULL}-${ATTEMPT}
    restore-keys: ${OF_PULL}-`;

export const SAVE_RECORDS = `# After a failure too, so that the next push does not repeat what has passed. No other run could read a merge queue's.
- name: Save records
  if: \${{ !cancelled() && github.event_name != 'merge_group' }}
  uses: actions/cache/save@v6
  with:
    path: ${RECORDS}
    key: ${PREFIX}-\${{ github.event_name == 'pull_request' && format('pull-{0}', github.event.number) || 'trunk' }}-${ATTEMPT}`;
