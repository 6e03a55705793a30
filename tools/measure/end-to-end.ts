// Makes the example workspace of the end-to-end figures, and sets an audit's share beside the share that is needed.
// Usage: npm run measure:e2e -- create FOLDER [--dev]
//        npm run measure:e2e -- share FOLDER AUDIT_JSON [--task PROJECT:TARGET]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import which from 'which';
import { brokenTexts, sampleFunctions } from '@nx-impact/core/audit';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { exampleFiles } from './end-to-end-example';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dev: { type: 'boolean' }, task: { type: 'string', default: 'shop-e2e:e2e' } },
});
const [mode, folder = '', report = ''] = positionals;
const root = resolve(folder);
const NX = join(root, 'node_modules/.bin/nx');
const RUN_LOG = 'ran.log';
const SPEC_BEGINS = 'spec';

const run = (command: string, args: string[]) => execFileSync(command, args, { cwd: root, stdio: 'inherit' });

function write(files: Iterable<readonly [string, string]>): void {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** The example borrows this project's packages, and gets a copy of its build. */
function create(): void {
  mkdirSync(root);
  const chromium = process.env['CHROMIUM_PATH'] ?? which.sync('chromium');
  write(Object.entries(exampleFiles(values.dev ? 'dev' : 'build', chromium)));
  for (const name of ['package.json', 'dist', 'schemas', 'executors.json', 'generators.json'])
    cpSync(name, join(root, 'node_modules/nx-impact', name), { recursive: true });
  for (const name of readdirSync('node_modules').filter((each) => each !== 'nx-impact'))
    symlinkSync(resolve('node_modules', name), join(root, 'node_modules', name));
  run('git', ['init', '--quiet', '--initial-branch=main']);
  run(NX, ['generate', 'nx-impact:init', '--no-interactive']);
  run('git', ['add', '--all']);
  run('git', ['-c', 'user.name=example', '-c', 'user.email=example@example.com', 'commit', '-qm', 'Example']);
}

/** For each spec, which of these functions it runs. It owes nothing to the recorder: each function reports its own calls. */
async function functionsBySpec(ids: readonly string[]): Promise<Set<string>[]> {
  const log = join(root, RUN_LOG);
  const listener = createServer(({ url = '' }, response) => {
    appendFileSync(log, `${decodeURIComponent(url.slice(1))}\n`);
    response.setHeader('Access-Control-Allow-Origin', '*').end();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address() as AddressInfo;
  // A page tells of each function once, and waits, so that the report comes before the next spec begins.
  const tell = (id: string): string =>
    `globalThis.process?.getBuiltinModule ? process.getBuiltinModule('fs').appendFileSync(${JSON.stringify(log)}, '${id}\\n') :
      (globalThis['${id}'] ??= ((request) => (request.open('GET', 'http://127.0.0.1:${port}/${encodeURIComponent(id)}', false), request.send(), true))(new XMLHttpRequest()))`;

  const snapshot = await openSnapshot(root);
  const files = [...new Set(ids.map((id) => id.replace(/#.*/, '')))];
  const subjects = (await sampleFunctions(snapshot, files, Infinity, 1))
    .filter(({ id }) => ids.includes(id))
    .map((subject) => ({
      ...subject,
      insertions: subject.insertions.map(({ offset, text }) => ({
        offset,
        text: text.replace(/throw [^;]*/, () => tell(subject.id)),
      })),
    }));
  const specs = [...snapshot.files.keys()].filter((path) => path.includes('.spec.'));
  const marked = specs
    .map((path) => [path, snapshot.read(path) ?? ''] as const)
    .filter(([, text]) => text.includes('@playwright/test'))
    .map(([path, text]) => [path, `${text}\ntest.beforeAll(() => ${tell(SPEC_BEGINS)});`] as const);
  write([...brokenTexts(subjects), ...marked]);
  try {
    const env = { ...process.env, NX_IMPACT: 'off' };
    const [status] = await once(
      spawn(NX, ['run', values.task], { cwd: root, stdio: 'inherit', env }),
      'close',
    );
    if (status !== 0) throw new Error('The specs have to pass, one at a time.');
    const [startUp = '', ...each] = readFileSync(log, 'utf8').split(new RegExp(`^${SPEC_BEGINS}$`, 'm'));
    return each.map((names) => new Set(`${startUp}${names}`.split('\n')));
  } finally {
    listener.close();
    rmSync(log, { force: true });
    run('git', ['checkout', '--quiet', '.']);
  }
}

async function share(): Promise<void> {
  const audit: { testFiles: number; functions: { id: string; skipped: number }[] } = JSON.parse(
    readFileSync(report, 'utf8'),
  );
  const specs = await functionsBySpec(audit.functions.map(({ id }) => id));
  const rows = audit.functions.map(({ id, skipped }) => ({
    id,
    selected: audit.testFiles - skipped,
    needed: specs.filter((names) => names.has(id)).length,
  }));
  console.table(rows);
  for (const column of ['selected', 'needed'] as const) {
    const total = rows.reduce((sum, row) => sum + row[column], 0);
    console.log(`${column}: ${((100 * total) / rows.length / specs.length).toFixed(1)}%`);
  }
}

if (mode === 'create') create();
else void share();
