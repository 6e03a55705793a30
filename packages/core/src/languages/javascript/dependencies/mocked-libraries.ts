import type { Suite } from '../../../model/test-target';
import { memoise, once } from '../../../model/memoise';
import { isSpec } from '../extensions';
import type { Request } from '../facts/model';
import type { Edge, Graph, Vertex } from './graph';
import { meaningOf, type View } from './view';

/** A library that a factory replaces whole, for one test. */
interface Replacement {
  readonly request: Request;
  /** The setup files and tools that run before the mock is in place. What they load keeps the real library. */
  readonly earlier: readonly string[];
}

/** The doubts that do not apply to a test. Tests with the same `key` have the same ones. */
export interface Exemptions {
  readonly key: string;
  covers(doubt: Edge): boolean;
}

export const NO_EXEMPTIONS: Exemptions = { key: '', covers: () => false };

/** Code that gets a stand-in for `fs` or for a package cannot reach anything through the real one. */
export class MockedLibraries {
  constructor(
    private readonly graph: Graph,
    private readonly view: View,
  ) {}

  exemptionsOf(test: string, { setupFiles, toolModules }: Suite): Exemptions {
    const files = [...setupFiles, test];
    const calls = files.flatMap((file) => this.requestsOf(file).filter(({ call }) => call !== undefined));
    const replacements = files.flatMap((file, index) =>
      this.requestsOf(file)
        .filter((request) => request.replaces && meaningOf(this.view, request) === 'mock')
        .filter(
          (request) => !calls.some((other) => other !== request && !other.replaces && isSame(other, request)),
        )
        .filter((request) => !this.undoneByHelpers().some((other) => isSame(other, request)))
        .map((request): Replacement => ({ request, earlier: [...toolModules, ...files.slice(0, index)] })),
    );
    if (replacements.length === 0) return NO_EXEMPTIONS;
    return {
      key: JSON.stringify(
        replacements.map(({ request, earlier }) => [request.call, request.specifier, earlier]),
      ),
      covers: ({ link }) => {
        const { library } = link;
        return (
          library !== undefined &&
          replacements.some((each) => this.standsIn(each, library.importer, library.specifier))
        );
      },
    };
  }

  private standsIn({ request: mock, earlier }: Replacement, importer: string, specifier: string): boolean {
    // Vitest ignores the `node:` prefix, and does not mock what is required. Older versions of Jest tell the two apart.
    const isVitest = mock.call?.startsWith('vi') === true;
    if (isVitest ? bare(specifier) !== bare(mock.specifier) : specifier !== mock.specifier) return false;
    const getsRealOne = this.requestsOf(importer).some(
      (request) =>
        request.specifier === specifier &&
        !request.replaces &&
        (request.call !== undefined ||
          (isVitest ? request.style === 'require' : this.view.settings.nativeModules)),
    );
    return !getsRealOne && !earlier.some((file) => this.filesReachedBy(file).has(importer));
  }

  private requestsOf(file: string): readonly Request[] {
    return this.view.program.module(file)?.facts.requests ?? [];
  }

  /** A helper may take a mock away, or put a partial one in its place, for any test that calls it. */
  private readonly undoneByHelpers = once(() =>
    this.graph.vertices
      .filter(({ subject }) => subject.kind === 'load' && !isSpec(subject.file))
      .flatMap(({ subject }) => this.requestsOf(subject.file))
      .filter(({ call, replaces }) => !replaces && /[mM]ock(Module)?$/.test(call ?? '')),
  );

  private readonly filesReachedBy = memoise((file: string): ReadonlySet<string> => {
    const starts = (['load', 'exports'] as const).flatMap((kind) => this.graph.find({ kind, file }) ?? []);
    const reached = new Set<Vertex>(starts);
    for (const vertex of reached) for (const target of vertex.targets) reached.add(target);
    return new Set([...reached].map(({ subject }) => subject.file));
  });
}

function isSame(one: Request, other: Request): boolean {
  return bare(one.specifier) === bare(other.specifier);
}

function bare(specifier: string): string {
  return specifier.replace(/^node:/, '');
}
