// Counts the verdicts of `nx-impact verify` in a clean checkout, which it edits and then puts back.
// Usage: npm run measure:verify -- CHECKOUT edits [--count 50] [--seed 1] [--glob 'packages/*/src/**']
//        npm run measure:verify -- CHECKOUT history [--count 30] [--from HEAD]
// Both take --target and --budget, as the command does.
import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { matcher } from '@nx-impact/core/globs';
import { buildGraph } from '@nx-impact/core/graph/build';
import { parse } from '@nx-impact/core/languages/javascript/facts/parse';
import { bundlePath, digestOf } from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { effectOf } from '@nx-impact/core/verify';
import { sitesIn } from '@nx-impact/core/verify/javascript/sites';
import type { VerifiedFunction } from '@nx-impact/plugin/verify';
import { isProductCode } from '@nx-impact/plugin/verify/find-changes';
import { ReadRevision, Verifiers } from '@nx-impact/plugin/verify/revisions';
import { loadWorkspace } from '@nx-impact/plugin/workspace/load';
import { mutations, rewrites, type Edit } from './verify-edits';

interface Edited extends Edit {
  readonly group: string;
  readonly id: string;
  readonly file: string;
  /** The symbols that it uses, however indirectly. */
  readonly uses: ReadonlySet<string>;
}

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: text(''),
    seed: text('1'),
    glob: text('packages/*/src/**'),
    from: text('HEAD'),
    budget: text('36000'),
    target: text(''),
  },
});
const [checkout = '.', mode = ''] = positionals;
const root = realpathSync(checkout);
const git = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8' }).trim();

/** The same seed gives the same order. */
function shuffled<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const keyed = items.map((item) => ({ item, key: digestOf([values.seed, keyOf(item)]) }));
  return keyed.sort((one, other) => (one.key < other.key ? -1 : 1)).map(({ item }) => item);
}

function verify(...flags: string[]): VerifiedFunction[] {
  const targets = values.target ? [`--target=${values.target}`] : [];
  const args = [bundlePath('cli'), 'verify', '--json', `--budget=${values.budget}`, ...targets, ...flags];
  const output = execFileSync(process.execPath, args, {
    cwd: root,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return JSON.parse(output).functions;
}

const labelOf = (found: VerifiedFunction | undefined) =>
  found?.verdict === 'not-verified' ? `not-verified (${found.reason})` : (found?.verdict ?? 'not listed');

function printShares(labels: readonly string[]): void {
  for (const label of new Set(labels.toSorted())) {
    const count = labels.filter((each) => each === label).length;
    console.log(`${label}: ${count} of ${labels.length}, ${((100 * count) / labels.length).toFixed(1)}%`);
  }
}

/**
 * An even sample of the functions that have no effects, with one edit each. All go into one run, so no function may use a
 * mutated one, or it would owe its verdict to another's edit.
 */
async function sample(count: number): Promise<Edited[]> {
  const snapshot = await openSnapshot(root);
  const workspace = await loadWorkspace(snapshot);
  const revision = new ReadRevision(
    snapshot,
    await buildGraph(snapshot, workspace),
    new Verifiers(workspace, snapshot),
  );
  const isWanted = matcher([values.glob]);
  const files = [...snapshot.files.keys()].filter(
    (file) => isWanted(file) && isProductCode(file) && /\.[jt]sx?$/.test(file),
  );
  const functions = files.flatMap((file) =>
    sitesIn(parse(extname(file), snapshot.read(file) ?? '').program).flatMap(({ name, code }) =>
      code ? { id: `${file}#${name}`, file, code } : [],
    ),
  );
  const chosen: Edited[] = [];
  for (const [group, editor] of Object.entries({ mutations, rewrites })) {
    const enough = chosen.length + count;
    for (const { id, file, code } of shuffled(functions, (each) => each.id)) {
      const edits = editor(code, snapshot.read(file) ?? '');
      const [kind] = shuffled([...new Set(edits.map((each) => each.kind))], (each) => [id, each]);
      const [edit] = shuffled(
        edits.filter((each) => each.kind === kind),
        (each) => each,
      );
      if (!edit || chosen.some((other) => other.id === id) || (await effectOf([id], revision))) continue;
      const uses = new Set([id]);
      for (const used of uses) revision.reach.usedBy(used).forEach((other) => uses.add(other));
      const interferes = (other: Edited) =>
        other.group === 'mutations' && (uses.has(other.id) || (group === 'mutations' && other.uses.has(id)));
      if (!chosen.some(interferes) && chosen.push({ ...edit, group, id, file, uses }) === enough) break;
    }
  }
  return chosen;
}

async function measureEdits(): Promise<void> {
  const snapshot = await openSnapshot(root, 'HEAD');
  const edits = await sample(Number(values.count || 50));
  const files = new Set(edits.map(({ file }) => file));
  try {
    for (const file of files) {
      const replacements = edits
        .flatMap((edit) => (edit.file === file ? edit.replacements : []))
        .sort((one, other) => other.start - one.start);
      const edited = replacements.reduce(
        (source, each) => source.slice(0, each.start) + each.text + source.slice(each.end),
        snapshot.read(file) ?? '',
      );
      writeFileSync(join(root, file), edited);
    }
    const verdicts = new Map(verify('--uncommitted').map((each) => [each.id, each]));
    for (const { group, id, kind, file, replacements } of edits) {
      const [{ start = 0, end = 0, text = '' } = {}] = replacements;
      console.log(
        JSON.stringify({
          group,
          kind,
          from: snapshot.read(file)?.slice(start, end),
          to: text,
          id,
          ...verdicts.get(id),
        }),
      );
    }
    for (const group of ['mutations', 'rewrites'])
      printShares(
        edits.flatMap((edit) => (edit.group === group ? `${group}, ${labelOf(verdicts.get(edit.id))}` : [])),
      );
  } finally {
    git('checkout', '--', ...files);
  }
}

/** The user and system time of the children that have ended, which a busy machine changes little. It needs Linux. */
function cpuSeconds(): number {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ')
    .slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

function measureHistory(): void {
  const commits = git('rev-list', '--first-parent', `--max-count=${values.count || 30}`, values.from).split(
    '\n',
  );
  const runs = commits.map((commit) => {
    const [started, used] = [performance.now(), cpuSeconds()];
    const functions = verify(`--base=${commit}~1`, `--head=${commit}`);
    const run = { commit, wall: (performance.now() - started) / 1000, cpu: cpuSeconds() - used, functions };
    console.log(JSON.stringify(run));
    return run;
  });
  printShares(runs.flatMap(({ functions }) => functions.map(labelOf)));
  const ran = runs.filter(({ functions }) =>
    functions.some((each) => !/\((new|removed)\)/.test(labelOf(each))),
  );
  for (const [name, group] of Object.entries({
    'commits in all': runs,
    'commits that change a function': ran,
  })) {
    for (const clock of ['wall', 'cpu'] as const) {
      const seconds = group.map((run) => run[clock]).sort((one, other) => one - other);
      const median = ((seconds[(seconds.length - 1) >> 1] ?? 0) + (seconds[seconds.length >> 1] ?? 0)) / 2;
      console.log(
        `${group.length} ${name}, ${clock}: median ${median.toFixed(1)} s, slowest ${seconds.at(-1)?.toFixed(1)} s`,
      );
    }
  }
}

if (git('status', '--porcelain', '--untracked-files=no'))
  throw new Error('The checkout has uncommitted changes.');
if (mode === 'history') measureHistory();
else if (mode === 'edits') void measureEdits();
else throw new Error('Name what to measure: edits or history.');
