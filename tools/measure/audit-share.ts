// Sets the share of test files that an audit selected beside the share that file-level imports would.
// Usage: npm run measure:audit -- CHECKOUT AUDIT_JSON [--target test]
import { readFileSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { parseArgs } from 'node:util';
import { buildGraph } from '@nx-impact/core/graph/build';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { loadWorkspace } from '@nx-impact/plugin/workspace/load';
import { loadTestTargets } from '@nx-impact/runners/targets/targets';

async function measure() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { target: { type: 'string', multiple: true } },
  });
  const [checkout = '.', report = ''] = positionals;
  const audit: { testFiles: number; functions: { id: string; skipped: number }[] } = JSON.parse(
    readFileSync(report, 'utf8'),
  );
  const snapshot = await openSnapshot(realpathSync(checkout));
  const workspace = await loadWorkspace(snapshot);
  const { nodes, edges } = await buildGraph(snapshot, workspace);
  const targets = await loadTestTargets(workspace, snapshot, values.target);
  const tests = targets.flatMap((target) =>
    target.kind === 'narrowable' ? target.suites.flatMap((suite) => suite.tests) : [],
  );

  const importsOf = (file: string) => [
    ...edges
      .filter(({ source, relation }) => source === file && relation === 'imports')
      .map(({ target }) => target),
    // Python loads the packages around a module first.
    ...[...snapshot.files.keys()].filter(
      (other) => other.endsWith('/__init__.py') && file.startsWith(`${posix.dirname(other)}/`),
    ),
    // Go's files see those of their package without an import.
    ...[...snapshot.files.keys()].filter(
      (other) =>
        file.endsWith('.go') && /(?<!_test)\.go$/.test(other) && posix.dirname(other) === posix.dirname(file),
    ),
  ];
  const closures = tests.map((test) => {
    const loaded = new Set([test]);
    for (const file of loaded) for (const imported of importsOf(file)) loaded.add(imported);
    return loaded;
  });
  const mean = (counts: number[]) =>
    `${((100 * counts.reduce((a, b) => a + b, 0)) / counts.length / tests.length).toFixed(1)}%`;
  console.log(`${audit.functions.length} functions, ${tests.length} test files`);
  console.log(`selected: ${mean(audit.functions.map(({ skipped }) => audit.testFiles - skipped))}`);
  console.log(
    `file-level imports: ${mean(audit.functions.map(({ id }) => closures.filter((loaded) => loaded.has(nodes.get(id)!.file)).length))}`,
  );
}

void measure();
