import { languageOf } from '@nx-impact/core/graph';
import { messageOf, type Snapshot, type SymbolGraph, type Workspace } from '@nx-impact/core/model';
import { Reach, type Revision, type Survey } from '@nx-impact/core/verify';
import { verifiers, type Verifier } from '@nx-impact/runners/verify';

/** Starts each language's verifier when a file first needs it. */
export class Verifiers {
  private readonly started = new Map<string, Verifier | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private readonly workingTree: Snapshot,
  ) {}

  of(file: string): Verifier | undefined {
    // The functions of a component exist only within its instances.
    const language = /\.(vue|svelte)$/.test(file) ? '' : (languageOf(file)?.name ?? '');
    if (!this.started.has(language))
      this.started.set(language, verifiers.get(language)?.(this.workspace, this.workingTree));
    return this.started.get(language);
  }

  async close(): Promise<void> {
    for (const verifier of this.started.values()) await verifier?.close();
  }
}

/** The code of one revision. */
export class ReadRevision implements Revision {
  readonly reach: Reach;
  private readonly surveys = new Map<string, Survey | string>();

  constructor(
    readonly snapshot: Snapshot,
    readonly graph: SymbolGraph,
    private readonly verifiers: Verifiers,
  ) {
    this.reach = new Reach(graph);
  }

  /** A string says why the file cannot be read. */
  async read(file: string): Promise<Survey | string> {
    const known = this.surveys.get(file) ?? (await this.survey(file));
    this.surveys.set(file, known);
    return known;
  }

  readonly surveyOf = async (file: string): Promise<Survey | undefined> => {
    const survey = await this.read(file);
    return typeof survey === 'string' ? undefined : survey;
  };

  effectOfLibrary(importer: string, specifier: string): string | undefined {
    return this.verifiers.of(importer)?.effectOfLibrary(importer, specifier);
  }

  private async survey(file: string): Promise<Survey | string> {
    const verifier = this.verifiers.of(file);
    // The graph's parser runs in a child. A file that it could not read must not get to crash this process.
    const unparsed = this.graph.unparsed.find((each) => each.file === file);
    if (unparsed) return `Its file cannot be read: ${unparsed.reason}.`;
    if (!verifier) return 'Only functions in TypeScript, JavaScript and Python modules can be run.';
    return verifier
      .survey(file, this.snapshot.read(file) ?? '')
      .catch((error) => `Its file cannot be read: ${messageOf(error)}.`);
  }
}
