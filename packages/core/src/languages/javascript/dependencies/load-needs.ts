import { memoise } from '../../../model/memoise';
import type { Request, Target } from '../facts/model';
import { describe } from './describe';
import { Graph } from './graph';
import { meaningOf, unitOf, type View } from './view';

const CODE = /^(unit|call|member|open|value|exports)$/;

/** What the load-time code of one revision's modules takes from other modules, and which it loads by itself. */
export class LoadNeeds {
  private readonly graph: Graph;

  constructor(private readonly view: View) {
    this.graph = new Graph((subject) => describe(view, [], subject));
  }

  /** The modules whose declarations a file may touch as it loads. In a cycle, they may not have loaded yet. */
  readonly neededBy = memoise((file: string): readonly string[] => {
    const { program } = this.view;
    const needed = new Set<string>();
    // A barrel that has not finished loading does not pass its names on yet.
    const need = (from: string, target: Target): void => {
      for (const binding of program.bind(from, target, needed)) {
        needed.add(binding.file);
        for (const hop of binding.route) needed.add(hop.file);
      }
    };
    for (const target of this.takenBy(file)) need(file, target);
    const reached = new Set([this.graph.explore({ kind: 'load', file })]);
    for (const { subject, targets } of reached) {
      needed.add(subject.file);
      const code = subject.kind === 'value' ? undefined : unitOf(this.view, subject);
      for (const reference of code?.references ?? []) {
        if (reference.use !== 'type') need(subject.file, reference);
      }
      for (const next of targets) if (CODE.test(next.subject.kind)) reached.add(next);
    }
    return [...needed].sort();
  });

  /** The modules that some code of a file loads on the spot, as a `require` in a function or an expression does. */
  readonly requiredIn = memoise((file: string): readonly string[] => {
    const { program, files } = this.view;
    const { requests = [], units = [] } = program.module(file)?.facts ?? {};
    const named = requests.flatMap((request, index) => {
      const resolution = this.loadsOnTheSpot(request) ? program.resolve(file, index) : undefined;
      return resolution?.kind === 'file' ? resolution.path : [];
    });
    const computed = units
      .flatMap((unit) => [unit, ...(unit.members ?? [])])
      .flatMap(({ paths = [] }) => paths.filter(({ kind }) => kind === 'imports'))
      .flatMap((mention) => files.named(file, mention, program.resolver).modules);
    return [...named, ...computed];
  });

  /** The modules that may load, or be asked for, in the middle of a file's own load-time code. */
  readonly requiredDuring = memoise((file: string): ReadonlySet<string> => {
    const start = this.graph.explore({ kind: 'load', file });
    const required = new Set<string>();
    const reached = new Set([start]);
    for (const from of reached) {
      for (const next of from.targets) {
        const { kind, file: other } = next.subject;
        const isImport = kind === 'load' && from !== start;
        const isRequire = kind === 'entry' && this.requiredIn(from.subject.file).includes(other);
        if (isImport) required.add(other);
        if (isImport || isRequire || CODE.test(kind)) reached.add(next);
      }
    }
    return required;
  });

  /** An `import()` that nothing waits for loads its module after the importers have finished. */
  private loadsOnTheSpot(request: Request): boolean {
    const isWaitedFor = request.style === 'require' || request.sure === true;
    return request.loads === 'lazily' && isWaitedFor && meaningOf(this.view, request) === 'actual';
  }

  /** The names that a file reads or copies as it loads, other than in the functions that it calls. */
  private takenBy(file: string): Target[] {
    const { program } = this.view;
    const facts = program.module(file)?.facts;
    if (!facts) return [];
    // A compiler's interop copies what a CommonJS module has exported so far, as destructuring a `require` does.
    const copies = (request: number): boolean => {
      const resolution = program.resolve(file, request);
      const other = resolution.kind === 'file' ? program.module(resolution.path) : undefined;
      return facts.requests[request]?.style === 'require' || other?.facts.commonJs === true;
    };
    const required = facts.imports.filter(([, { to, form }]) => form === 'copy' || copies(to as number));
    return [
      ...facts.units.flatMap(({ loading }) => loading?.reads ?? []),
      ...facts.exports.map(([, target]) => target).filter(({ form }) => form === 'copy'),
      ...required.map(([to]) => ({ to })),
      ...facts.stars.map((to) => ({ to })),
    ];
  }
}
