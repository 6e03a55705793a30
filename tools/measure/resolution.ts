// For one language in a checkout: how many in-workspace calls are resolved without and with a language server, and
// how often the two agree. Usage: npm run measure:resolution -- CHECKOUT LANGUAGE [--sample 500] [--verbose]
import { realpathSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { buildGraph } from '@nx-impact/core/graph/build';
import { askServer } from '@nx-impact/core/lsp/ask';
import { lastName, openQuestions, placeOf, type Question } from '@nx-impact/core/lsp/questions';
import type { Edge, Location } from '@nx-impact/core/model/graph';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { parseOptions } from '@nx-impact/plugin/workspace/options';

const LIMIT_SECONDS = 600;
const keyOf = (place: Location) => `${place.file}:${placeOf(place)}`;
const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;

async function measure() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { sample: { type: 'string', default: '500' }, verbose: { type: 'boolean' } },
  });
  const [checkout = '.', language = ''] = positionals;
  const root = realpathSync(checkout);
  const snapshot = await openSnapshot(root);
  const workspace = {
    root,
    defaultBase: 'main',
    options: parseOptions({}),
    projects: [],
    editedSinceComputed: [],
  };
  const graph = await buildGraph(snapshot, workspace);

  const names = new Set([...graph.nodes.values()].map(({ name }) => lastName(name)));
  const calls = new Map<string, Question & { edge?: Edge; reason?: string }>();
  for (const reference of graph.unresolved)
    calls.set(keyOf(reference), { ...reference, name: lastName(reference.name) });
  for (const edge of graph.edges)
    calls.set(keyOf(edge), { ...edge, name: lastName(edge.target), ...(!edge.ambiguous && { edge }) });
  // A call whose name no symbol has cannot be of one.
  const all = [...calls.values()]
    .filter(
      ({ relation, file, name }) =>
        relation === 'calls' && graph.nodes.get(file)?.language === language && names.has(name),
    )
    .sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));
  const size = Math.min(Number(values.sample), all.length);
  const sample = Array.from({ length: size }, (_, index) => all[Math.floor((index * all.length) / size)]!);

  // An edge for `logger.info()` may stand at `logger`, but the server has to be asked about `info`.
  const questions = sample.map((call) => {
    const lines = snapshot
      .read(call.file)!
      .split('\n')
      .slice(call.line - 1, call.line + 2);
    const rest = lines.join('\n').slice(call.column);
    const owner = /^(?:[\w$]+\s*[!?]?\.)+/.exec(rest)?.[0] ?? '';
    if (rest.startsWith(call.name) || !rest.startsWith(owner + call.name)) return call;
    const before = (' '.repeat(call.column) + owner).split('\n');
    return { ...call, line: call.line + before.length - 1, column: before.at(-1)!.length };
  });
  const { server, answers, problem } = await askServer(
    language,
    questions,
    { snapshot, graph },
    LIMIT_SECONDS,
  );
  const open = new Set(openQuestions(graph).map(keyOf));
  const count = { inside: 0, without: 0, with: 0, compared: 0, agreed: 0 };
  for (const [index, call] of sample.entries()) {
    const answer = answers.get(questions[index]!) ?? [];
    const agrees = typeof answer !== 'string' && call.edge !== undefined && answer.includes(call.edge.target);
    const isCompared = call.edge !== undefined && answer.length > 0;
    // Where the server does not know, the call counts as in-workspace unless the language's rules say otherwise.
    const isInside = typeof answer !== 'string' && (answer.length > 0 || call.reason !== 'external');
    const isAnswered = typeof answer !== 'string' && answer.length === 1 && open.has(keyOf(call));
    count.compared += Number(isCompared);
    count.agreed += Number(agrees);
    count.inside += Number(isInside);
    count.without += Number(isInside && call.edge !== undefined);
    count.with += Number(isInside && (call.edge !== undefined || isAnswered));
    if (values.verbose && ((isCompared && !agrees) || (isInside && !call.edge))) {
      const ours = call.edge ? `WRONG ${call.edge.method} ${call.edge.target}` : (call.reason ?? 'ambiguous');
      console.log(`${keyOf(call)} ${call.name}: ${ours}; server: ${answer}`);
    }
  }
  console.log(`${language}: ${size} of ${all.length} calls, ${graph.unparsed.length} files unparsed`);
  console.log(`without a server: ${percent(count.without, count.inside)}`);
  if (server)
    console.log(
      `with ${server}: ${percent(count.with, count.inside)}\nagreement: ${percent(count.agreed, count.compared)}`,
    );
  for (const { file, reason } of graph.unparsed) console.log(`${file}: ${reason}`);
  if (problem) console.log(problem);
}

void measure();
