import { basename } from 'node:path';
import fc from 'fast-check';
import { sketchProject } from '@nx-impact/testing/sketch';
import type { GateException, GateOptions } from '../model/gate';
import type { Edge, SymbolGraph, SymbolNode } from '../model/graph';
import { judge } from './judge';
import { measureCoupling, mostCoupled } from './metrics';

/** `a > b` between files is an import, and between symbols a call. */
type Link = string | readonly [string, Partial<Edge>];

function graph(links: readonly Link[], extra: Partial<SymbolGraph> = {}): SymbolGraph {
  const nodes = new Map<string, SymbolNode>();
  const add = (id: string) => {
    const [file = '', symbol] = id.split('#');
    if (symbol) add(file);
    const name = symbol ?? basename(file);
    const kind = !symbol ? 'file' : symbol.includes('.') ? 'method' : 'function';
    const place = { file, line: 1, endLine: 1 };
    nodes.set(id, { id, name, kind, language: 'javascript', exported: true, fingerprint: name, ...place });
    return file;
  };
  const edges = links.map((link, index): Edge => {
    const [text, given] = typeof link === 'string' ? [link] : link;
    const [source = '', target = ''] = text.split(' > ');
    add(target);
    const how = target.includes('#')
      ? ({ relation: 'calls' } as const)
      : ({ relation: 'imports', loads: 'eagerly', specifier: `./${basename(target)}` } as const);
    return {
      source,
      target,
      method: 'import',
      file: add(source),
      line: index + 1,
      column: 0,
      ...how,
      ...given,
    };
  });
  return { nodes, edges, unresolved: [], unparsed: [], ...extra };
}

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const projects = ['a', 'b', 'c', 'u0', 'u1', 'u2'].map((name) => sketchProject(name));
const rules: GateOptions['rules'] = {
  hotspot: { severity: 'error', minScore: 200, minCallers: 10, minCallees: 10, minIncrease: 50 },
  'new-cycle': { severity: 'error', minIncrease: 0 },
  'unstable-dependency': { severity: 'warning', minCallers: 3, maxInstability: 0.3, minGap: 0.4 },
  'deep-import': { severity: 'warning', minImports: 1 },
};

interface Setting {
  readonly exceptions?: readonly GateException[];
  readonly rules?: Partial<GateOptions['rules']>;
  readonly changed?: readonly string[];
}

function check(before: readonly Link[] | SymbolGraph, after: readonly Link[], setting: Setting = {}) {
  const base = 'nodes' in before ? before : graph(before);
  const head = graph(after);
  const changedFiles = new Set(setting.changed ?? [...base.nodes.keys(), ...head.nodes.keys()]);
  const entryPoints = (_: string, project: string) => (project === 'c' ? ['@ws/c', '@ws/c/icons/*'] : []);
  return judge(
    { base, head, changedFiles, projects, entryPoints },
    { rules: { ...rules, ...setting.rules }, exceptions: setting.exceptions ?? [] },
  );
}

const hub = (callers: number, callees: number, id = 'a/hub.ts#hub') => [
  ...range(callers).map((n) => `a/user${n}.ts#user${n} > ${id}`),
  ...range(callees).map((n) => `${id} > a/parts.ts#part${n}`),
];
const ring = (...names: string[]) =>
  names.map((name, n) => `a/${name}.ts > a/${names[(n + 1) % names.length]}.ts`);

describe('metrics', () => {
  test('count each neighbour once, for symbols, files and projects', () => {
    const links = [...hub(3, 1), ...hub(3, 1), 'a/x.ts > b/y.ts', 'a/z.ts > b/y.ts', 'b/y.ts > c/w.ts'];
    const metrics = measureCoupling(graph(links), projects);
    expect(mostCoupled(metrics.symbols, 5)).toEqual([
      { id: 'a/hub.ts#hub', callers: 3, callees: 1, score: 3, instability: 0.25 },
    ]);
    expect(metrics.files.get('b/y.ts')).toMatchObject({ callers: 2, callees: 1 });
    expect(metrics.projects.get('b')).toEqual({ callers: 1, callees: 1, score: 1, instability: 0.5 });
  });

  test('the impact counts the symbols that reach a changed one', () => {
    expect(check(hub(4, 1), hub(4, 2)).impact).toEqual({ changedSymbols: 1, dependentSymbols: 5 });
  });
});

describe('hotspot', () => {
  test('is new or worse, with the figures before and after', () => {
    expect(check(hub(30, 2), hub(30, 12)).findings).toMatchObject([
      { status: 'new', before: { callers: 30, callees: 2 }, after: { callers: 30, callees: 12 } },
    ]);
    expect(check(hub(30, 12), hub(30, 24))).toMatchObject({
      passed: false,
      findings: [{ message: 'hub is a worse hotspot: callers 30 → 30, callees 12 → 24, score 360 → 720.' }],
    });
  });

  test('does not blame the caller that tips it over, nor a popular helper', () => {
    expect(check(hub(19, 10), hub(20, 10)).findings).toEqual([]);
    expect(check(hub(150, 1), hub(150, 3)).findings).toEqual([]);
  });

  test.each<Partial<Edge>>([
    { method: 'unique' },
    { method: 'server' },
    { ambiguous: true },
    { relation: 'type-reference' },
  ])('is not made by edges with %j', (doubt) =>
    expect(
      check(hub(30, 12), [...hub(30, 12), ...hub(30, 24).map((link): Link => [link, doubt])]).findings,
    ).toEqual([]),
  );

  test.each(['a/renamed.ts#hub', 'a/hub.ts#renamed', 'b/both.ts#renamed', 'a/parts.ts#hub'])(
    'stays the same hotspot as %s',
    (id) => {
      expect(check(hub(30, 12), hub(30, 12, id)).findings).toEqual([]);
      const [inPlace] = check(hub(30, 12), hub(30, 24)).findings;
      expect(check(hub(30, 12), hub(30, 24, id)).findings).toMatchObject([
        { id: inPlace!.id, status: 'worse' },
      ]);
    },
  );

  test('counts what its methods use against a class, wherever it moves', () => {
    const withMethods = (count: number, id = 'a/hub.ts#Hub', method = 'run') => [
      ...hub(30, 0, id),
      ...range(count).map((n) => `${id}.${method}${n} > a/parts.ts#part${n}`),
    ];
    expect(check(withMethods(12), withMethods(24)).findings).toMatchObject([{ symbol: 'a/hub.ts#Hub' }]);
    expect(check(withMethods(24), withMethods(24, 'b/core.ts#Core', 'go')).findings).toEqual([]);
  });

  test('does not appear because a syntax error was repaired', () => {
    const broken = graph([], { unparsed: [{ file: 'a/hub.ts', reason: 'syntax error' }] });
    expect(check(broken, hub(30, 24))).toMatchObject({
      findings: [],
      unchecked: { unparsedFiles: [{ file: 'a/hub.ts' }] },
    });
  });
});

describe('new-cycle', () => {
  test('shows the shortest loop, from the import that closed it', () => {
    const open = ['a/x.ts > a/y.ts', 'a/y.ts > a/z.ts', 'a/z.ts > a/end.ts', 'a/y.ts > a/end.ts'];
    expect(check(open, [...open, 'a/end.ts > a/x.ts']).findings).toMatchObject([
      {
        status: 'new',
        loop: ['a/end.ts', 'a/x.ts', 'a/y.ts'],
        file: 'a/end.ts',
        line: 5,
        before: 0,
        after: 4,
      },
    ]);
  });

  test('reports an old cycle only when it grows by enough', () => {
    const old = ring('x', 'y', 'z');
    const grown = [...old, ...ring('x', 'w')];
    expect(check(old, [...old, 'a/x.ts > a/z.ts']).findings).toEqual([]);
    expect(check(old, grown).findings).toMatchObject([{ status: 'worse', before: 3, after: 4 }]);
    expect(check(old, grown, { rules: { 'new-cycle': { severity: 'error', minIncrease: 50 } } }).passed).toBe(
      true,
    );
  });

  test('counts a lazy import between projects but not between files, and never an import of types', () => {
    const closedBy = (loads: Edge['loads']) =>
      check(['a/x.ts > b/y.ts'], ['a/x.ts > b/y.ts', ['b/y.ts > a/x.ts', { loads }]]);
    expect(closedBy('lazily').findings).toMatchObject([
      { level: 'projects', loop: ['b', 'a'], file: 'b/y.ts' },
    ]);
    expect(closedBy('never').findings).toEqual([]);
  });

  test('is not blamed on a change that only made old imports resolve', () => {
    expect(check([], ring('x', 'y'), { changed: ['tsconfig.json'] }).findings).toEqual([]);
  });

  test('is not closed by a test or by the config of a tool', () => {
    const closedFrom = (file: string) => check([], ['a/x.ts > b/y.ts', `${file} > a/z.ts`]).passed;
    expect(['b/y.spec.ts', 'b/lint.config.js', 'b/src/app.config.ts'].map(closedFrom)).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('survives the move of its whole folder', () => {
    const old = ring('x', 'y', 'z');
    expect(
      check(
        old,
        old.map((link) => link.replaceAll('a/', 'b/')),
      ).findings,
    ).toEqual([]);
  });

  test('is found through 10,000 files', () => {
    const links = ring(...range(10_000).map((n) => `f${n}`));
    expect(check(links.slice(1), links).findings).toMatchObject([{ after: 10_000, file: 'a/f0.ts' }]);
  });

  test('is a real loop with a new import, and never comes from removing imports', () => {
    const file = fc.nat(7).map((n) => `a/f${n}.ts`);
    const links = fc.array(
      fc.tuple(file, file).map((ends) => ends.join(' > ')),
      { maxLength: 12 },
    );
    const property = fc.property(links, links, (old, added) => {
      const all = [...old, ...added];
      expect(check(all, old).findings).toEqual([]);
      for (const finding of check(old, all).findings) {
        const loop = finding.rule === 'new-cycle' ? finding.loop : [];
        const steps = loop.map((id, n) => `${id} > ${loop[(n + 1) % loop.length]}`);
        expect(all).toEqual(expect.arrayContaining(steps));
        expect(added).toContain(steps[0]);
        expect(old).not.toContain(steps[0]);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('unstable-dependency', () => {
  const stable = [
    ...range(3).map((n) => `u${n}/x.ts > a/x.ts`),
    ['b/x.ts > c/x.ts', { specifier: '@ws/c' }] as const,
  ];

  test('warns when a much used project starts to depend on a volatile one', () => {
    expect(check(stable, [...stable, 'a/x.ts > b/x.ts'])).toMatchObject({
      passed: true,
      findings: [{ message: 'a (instability 0, used by 3 projects) now depends on b (instability 0.5).' }],
    });
  });

  test('accepts a stable dependency, and more use of an old one', () => {
    expect(check(stable, [...stable, ['a/x.ts > c/x.ts', { specifier: '@ws/c' }]]).findings).toEqual([]);
    const old = [...stable, 'a/x.ts > b/x.ts'];
    expect(check(old, [...old, 'a/y.ts > b/y.ts']).findings).toEqual([]);
  });
});

describe('deep-import', () => {
  const via = (specifier: string, source = 'a/x.ts'): Link[] => [[`${source} > c/inner.ts`, { specifier }]];

  test('warns of a new import that is not of an entry point', () => {
    expect(check([], via('../c/inner')).findings).toMatchObject([{ rule: 'deep-import', project: 'c' }]);
    expect(
      check([], [...via('@ws/c'), ...via('@ws/c/icons/x'), ...via('./inner', 'c/x.ts')]).findings,
    ).toEqual([]);
  });

  test('leaves an old one alone when its file moves', () => {
    expect(check(via('../c/inner'), via('../../c/inner', 'a/sub/x.ts')).findings).toEqual([]);
  });
});

describe('exceptions', () => {
  const forHub = { symbol: 'a/hub.ts#hub', reason: 'It is the composition root.' };
  const forCycle = { rule: 'new-cycle', path: 'a/{x,q}.ts', reason: 'The parser is recursive.' } as const;
  const debt = [...hub(30, 24), ...ring('x', 'y')];
  const exceptions = [forHub, forCycle];

  test('excuse what they name, and only under their rule', () => {
    const verdict = check([], debt, { exceptions });
    expect(verdict).toMatchObject({
      passed: true,
      findings: [],
      excepted: exceptions.map(({ reason }) => ({ reason })),
    });
    expect(check([], debt, { exceptions: [{ ...forCycle, path: 'a/**' }] }).findings).toMatchObject([
      { rule: 'hotspot' },
    ]);
  });

  test.each([{ symbol: 'a/cafe\u0301.ts#hub' }, { path: 'a/cafe\u0301.*' }])(
    'match an accent in its other encoding, in %j',
    (named) => {
      const accented = [{ ...named, reason: 'It is old.' }];
      expect(check([], hub(30, 24, 'a/caf\u00e9.ts#hub'), { exceptions: accented })).toMatchObject({
        findings: [],
        excepted: [{ reason: 'It is old.' }],
      });
    },
  );

  test('are stale once the debt is gone, and not before', () => {
    expect(check(debt, debt, { exceptions }).staleExceptions).toEqual([]);
    expect(check(debt, ring('x', 'y'), { exceptions })).toMatchObject({
      passed: true,
      staleExceptions: [forHub],
    });
  });

  test('are not needed for a rule that is off', () => {
    const off = { 'new-cycle': { severity: 'off', minIncrease: 0 } } as const;
    expect(check([], ring('x', 'y'), { rules: off })).toMatchObject({ findings: [], excepted: [] });
  });
});
