import { RECORDS, SAVE_RECORDS } from './records';
import { execOf, indented, setUp, type WorkflowSettings } from './set-up';

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

export const BASE_FOR_SHARDS = `    outputs:
      # Shards must agree on the base. With no earlier pass it is git's empty tree, against which everything has changed.
      base: \${{ steps.shas.outputs.noPreviousBuild == 'true' && '${EMPTY_TREE}' || steps.shas.outputs.base }}
`;

/** A job for each shard, and one that saves the records of them all. */
export function shardJobs(settings: WorkflowSettings): string {
  const { shards, targets } = settings;
  return `
  tests:
    needs: affected
    if: \${{ !cancelled() && needs.affected.outputs.base }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [${Array.from({ length: shards }, (_, index) => index + 1).join(', ')}]
    env:
      NX_BASE: \${{ needs.affected.outputs.base }}
    steps:
${setUp(settings)}
      - name: Affected tests
        run: ${execOf(settings)} nx-impact run --target ${targets.join(' ')} --shard \${{ matrix.shard }}/${shards}
      - uses: actions/upload-artifact@v7
        if: \${{ !cancelled() }}
        with:
          name: nx-impact-records-\${{ matrix.shard }}
          path: ${RECORDS}
          include-hidden-files: true
          if-no-files-found: ignore
          overwrite: true
          retention-days: 1

  records:
    needs: tests
    if: \${{ !cancelled() && needs.tests.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: nx-impact-records-*
          path: ${RECORDS}
          merge-multiple: true
${indented(SAVE_RECORDS)}
`;
}
