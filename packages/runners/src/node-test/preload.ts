// The entry that NODE_OPTIONS loads into every Node process of a command with a `node --test` target. Node's runner
// starts a process for each test file, so the runner's own takes the plan, and tells the others through a folder.
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import Module from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { announce } from '../narrowing/announce';
import { claimTask } from '../narrowing/claim';
import { reasonToSkip } from '../narrowing/skips';
import { reportOutcomes, wantsOutcomes } from '../outcome/channel';
import type { FileResult } from '../outcome/outcome';
import { withoutPreload } from './node-options';

const FOLDER_VARIABLE = 'NX_IMPACT_NODE_TEST';
const ORDERS = 'orders.json';

interface Orders {
  /** By the absolute path of a file to skip, the reason. */
  readonly skips: Readonly<Record<string, string>>;
  readonly wantsResult: boolean;
}

function inRunner(): void {
  const claim = claimTask();
  if (!claim) return;
  const { mode, root, task } = claim;
  const skipped = mode === 'narrow' ? task.skipped : [];
  const orders: Orders = {
    skips: Object.fromEntries(skipped.map((file) => [resolve(root, file), reasonToSkip(task, file)])),
    wantsResult: wantsOutcomes(claim),
  };
  const folder = mkdtempSync(join(tmpdir(), 'nx-impact-node-test-'));
  writeFileSync(join(folder, ORDERS), JSON.stringify(orders));
  process.env[FOLDER_VARIABLE] = folder;
  announce(claim, skipped.length, task.selected.length + task.skipped.length || undefined);

  process.once('exit', () => {
    const names = readdirSync(folder).filter((name) => name !== ORDERS);
    const results = names.map((name): FileResult => JSON.parse(readFileSync(join(folder, name), 'utf8')));
    if (orders.wantsResult) reportOutcomes(claim, results);
    rmSync(folder, { recursive: true, force: true });
  });
}

function inTestFile(folder: string, file: string): void {
  const { skips, wantsResult }: Orders = JSON.parse(readFileSync(join(folder, ORDERS), 'utf8'));
  const path = realpathSync.native(file);
  const skip = skips[path];
  // Node starts its entry through this function. Were it ever to stop, the file would simply run.
  if (skip) Module.runMain = () => void require('node:test').test(file, { skip });
  if (!wantsResult) return;
  process.once('exit', (code) => {
    const result: FileResult = { path, failed: code !== 0, milliseconds: performance.now() };
    writeFileSync(join(folder, `${process.pid}.json`), JSON.stringify(result));
  });
}

/** This package's own processes load runners' configs, which have to meet the options that the user set. */
function inOwnProcess(): void {
  const own = withoutPreload(process.env['NODE_OPTIONS']);
  if (own) process.env['NODE_OPTIONS'] = own;
  else delete process.env['NODE_OPTIONS'];
}

function start(): void {
  const folder = process.env[FOLDER_VARIABLE];
  const file = process.argv[1];
  if (file && dirname(file) === __dirname) return inOwnProcess();
  if (!process.env['NODE_TEST_CONTEXT']) return process.execArgv.includes('--test') ? inRunner() : undefined;
  // A runner that a test starts must not find the folder.
  delete process.env[FOLDER_VARIABLE];
  if (folder && file) inTestFile(folder, file);
}

try {
  if (isMainThread) start();
} catch {
  // With no orders, every file runs.
}
