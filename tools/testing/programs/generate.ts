import { createChoices } from './choices';
import { classShapes } from './class-shapes';
import { type Export, exportBinding, importValue, type Module, reexport } from './modules';
import type { Context } from './shape';
import { effects, stateShapes } from './state-shapes';
import { valueShapes } from './value-shapes';

export type Runner = 'jest' | 'vitest';

/** What each test of a program observed, or undefined if it threw. */
export type Results = (string | undefined)[];

export interface Program {
  readonly files: Record<string, string>;
  /** Each calls `test` once, with a function that returns what it observed. */
  readonly tests: string[];
  /** Whether it runs as native ES modules, or compiled to CommonJS. */
  readonly native: boolean;
  /** Whose mocks it uses, if it has any. */
  readonly runner?: Runner;
  /** How many edits there are. */
  readonly sites: number;
}

const STEPS = 12;
const TESTS = 8;
const standIns = {
  function: `(() => 'f')`,
  class: `(class { a() { return 'a'; } b() { return 'b'; } })`,
  object: `({ a: () => 'a', b: () => 'b' })`,
};

/** A small program with tests, decided by the seed. With `edit`, that one of its sites is changed. */
export function generateProgram(seed: number, edit?: number): Program {
  const choices = createChoices(seed, edit);
  const { below, pick, site, literal, name } = choices;
  const native = below(3) === 0;
  const modules: Module[] = [];
  const offered: Export[] = [];
  const addModule = (prefix: string) => {
    modules.push({
      name: name(prefix),
      format: !native && below(3) === 0 ? 'cjs' : 'esm',
      head: [],
      body: [],
    });
    return modules.at(-1)!;
  };

  function contextIn(module: Module, isTest = false): Context {
    const refer = (from: Export, canAwait = isTest) =>
      (from.module === module && from.local) || importValue(choices, module, from, canAwait);
    const read = (canAwait: boolean) => {
      const from = pick(offered.filter((value) => canAwait || !value.async));
      if (!from || (!isTest && below(3) === 0)) return literal();
      return `(${isTest ? "''" : literal()} + ${pick(from.reads)(refer(from, canAwait))})`;
    };
    return {
      ...choices,
      name: name('v'),
      read: () => read(false),
      peek() {
        const from = pick(offered.filter(({ writes, kind }) => writes && !kind));
        return from ? pick(from.reads)(refer(from)) : literal();
      },
      readAsync: () => read(true),
      write() {
        const to = pick(offered.filter(({ writes }) => writes));
        return to ? pick(to.writes!)(refer(to), read(false)) : read(false);
      },
      refer(kind) {
        const from = pick(offered.filter((value) => value.kind === kind));
        return from ? refer(from) : standIns[kind];
      },
    };
  }

  const load = ({ format }: Module, other: Module) =>
    format === 'esm' ? `import './${other.name}';` : `require('./${other.name}');`;
  const written = [addModule('m')];
  for (let step = 0; step < STEPS; step++) {
    if (below(3) === 0) written.push(addModule('m'));
    // Going back to an earlier module is what makes cycles.
    const module = below(6) === 0 ? pick(written) : written.at(-1)!;
    const roll = step === 0 ? 0 : below(12);
    if (roll < 7) {
      const context = contextIn(module);
      const { code, ...behaviour } = pick(roll < 2 ? stateShapes : roll < 5 ? valueShapes : classShapes)(
        context,
      );
      const local = context.name;
      offered.push({ ...behaviour, module, local, path: exportBinding(choices, module, code, local) });
    } else if (roll < 9) {
      module.body.push(pick(effects)(contextIn(module)));
    } else if (roll < 11) {
      const [from, other, barrel] = [pick(offered), pick(offered), addModule('barrel')];
      offered.push({
        ...from,
        module: barrel,
        local: undefined,
        path: reexport(choices, barrel, from, other),
      });
    } else {
      const [one, other] = [load(module, pick(modules)), load(module, pick(modules))];
      module.head.push(pick([site('', one), site(`${one}\n${other}`, `${other}\n${one}`)]));
    }
  }

  const entry = addModule('m');
  const loads = [0, 1, 2].map(() => load(entry, pick(written)));
  entry.head.push(site(loads.join('\n'), loads.reverse().join('\n')));

  const sources = [...modules];
  const tests = Array.from({ length: TESTS }, () => {
    const module = addModule('t');
    const { readAsync, write } = contextIn(module, true);
    if (below(2) === 0) module.head.push(load(module, pick([entry, pick(sources)])));
    const listing = `Object.keys(await import('./${pick(sources).name}'))`;
    module.body.push(
      `test(async () => { ${below(6) === 0 ? `${write()};` : ''} return ${below(12) === 0 ? listing : readAsync()}; });`,
    );
    return `${module.name}.js`;
  });
  const files = modules.map(({ name, head, body }) => [
    `${name}.js`,
    [...head, ...body].filter(Boolean).join('\n'),
  ]);
  return { files: Object.fromEntries(files), tests, native, sites: choices.siteCount() };
}
