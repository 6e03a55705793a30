// The static model cannot foresee all that a test does. What any of its records saw counts too, even a stale one.
import { matcher } from '../globs/globs';
import { memoise, once } from '../model/memoise';
import type { UntrackedChanges } from '../model/packages';
import type { CodeFile } from '../model/recorded-code';
import type { Reason } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { NarrowableTarget } from '../model/test-target';
import { regenerating } from '../select/outputs';
import type { RecordContext } from './context';
import { FileIndex } from './file-index';
import { packageIn } from './locked';
import { partsOf } from './questions';
import type { Mark, TestRecord } from './record';
import { changedVariables } from './variables';

export interface Observed {
  readonly reason: Reason;
  /** The changed files and the `$VARIABLES` that it rests on. */
  readonly causes: readonly string[];
}

/** Finds what a test was seen to use, and that differs between the base and the head. */
export class ObservedChanges {
  private readonly changed: ReadonlySet<string>;

  constructor(
    private readonly comparison: Comparison,
    private readonly untracked: UntrackedChanges,
    private readonly context: RecordContext,
  ) {
    this.changed = new Set(comparison.changes.map(({ path }) => path));
  }

  async of(target: NarrowableTarget, test: string): Promise<Observed | undefined> {
    const records = this.context.storeOf(target).of(test);
    const found: [cause: string, deed: string][] = [];
    for (const { marks, code, ignored } of records) {
      for (const mark of marks) for (const seen of this.seenBy(mark)) found.push(seen);
      found.push(...Object.keys(ignored).flatMap(this.regeneratedBy));
      for (const file of code.among(this.changed)) {
        const deed = await this.seenIn(target.language)(file);
        if (deed) found.push([file[0], deed]);
      }
    }
    found.push(...this.variablesOf(target, records));
    const [first] = found;
    if (!first) return undefined;
    const [cause, deed] = first;
    const chain = cause.startsWith('$')
      ? []
      : [
          { file: cause, note: 'changed' },
          { file: test, line: 1, note: deed },
        ];
    const reason: Reason = {
      kind: 'observed',
      message: `${deed} when it was recorded, and that has changed`,
      chain,
    };
    return { reason, causes: [...new Set(found.map(([each]) => each))] };
  }

  /** What is generated may not have been generated anew yet, and then its content on disk proves nothing. */
  staleOutputOf({ ignored, packages, marks }: TestRecord): string | undefined {
    const { outputs, packages: installed } = this.untracked;
    const isTied = marks.some(([asked]) => asked.startsWith('made-'));
    const paths = outputs.length > 0 && !isTied ? Object.keys(ignored).map((key) => partsOf(key)[1]) : [];
    const path = paths.find((each) => regenerating(outputs, each));
    if (path) return `it used ${path}, which is now generated from something else`;
    const isGenerated = (name: string): boolean => {
      const cause = installed.changeOf('package.json', name);
      return cause !== undefined && !installed.explained.has(cause.file);
    };
    const [name] = (installed.any && packages.find(([each]) => isGenerated(each))) || [];
    return name && `it loads the package ${name}, which is now generated from something else`;
  }

  /** Builds are left to the static model, which follows their sources symbol by symbol. */
  private readonly regeneratedBy = memoise((key: string): [cause: string, deed: string][] => {
    const [use, path] = partsOf(key) as [string, string];
    const generators = this.untracked.outputs.filter(({ build }) => !build);
    const cause = use === 'probe' ? undefined : regenerating(generators, path);
    return cause ? [[cause.file, `used the generated ${path}`]] : [];
  });

  private readonly seenIn = memoise((language: string) =>
    memoise(async (file: CodeFile) =>
      (await this.context.readerOf(language))?.changeSeenBy(file, this.comparison),
    ),
  );

  private readonly seenBy = memoise(([asked]: Mark): [cause: string, deed: string][] => {
    const [kind, subject] = partsOf(asked);
    if (kind === 'read') return this.changed.has(subject) ? [[subject, `read ${subject}`]] : [];
    if (kind === 'unplaced' && this.changed.has(subject)) {
      // Nx may not know of a project whose code a server was seen to run.
      const owner = this.context.answers.projects.projectOf(subject);
      return owner && owner.root !== '.' ? [[subject, `may have used ${subject}`]] : [];
    }
    if (kind === 'installed' && this.untracked.packages.any) {
      const name = packageIn(subject);
      const importer = `${subject.slice(0, subject.indexOf('node_modules/'))}package.json`;
      const change = this.untracked.packages.changeOf(importer, name);
      return change ? [[change.file, `loaded the package ${name}`]] : [];
    }
    if (kind !== 'probe' && kind !== 'list') return [];
    const folder = subject.replace(/\/\*\*$/, '');
    const causes = this.cameOrWent().filter((path) => folder === '.' || `${path}/`.startsWith(`${folder}/`));
    if (causes.length === 0) return [];
    const [before, after] = this.indexes().map((index) =>
      kind === 'probe' ? index.kindOf(subject) : index.namesIn(subject).join('\0'),
    );
    return before === after
      ? []
      : causes.map((cause) => [cause, `${kind === 'probe' ? 'looked for' : 'listed'} ${subject}`]);
  });

  private readonly cameOrWent = once(() =>
    this.comparison.changes.filter(({ kind }) => kind !== 'modified').map(({ path }) => path),
  );

  private readonly indexes = once(() => {
    const ignores = matcher(this.context.request.workspace.options.ignore);
    return [this.comparison.base, this.comparison.head].map((snapshot) => new FileIndex(snapshot, ignores));
  });

  /** The variables with a value that the test has never passed with. */
  private variablesOf(target: NarrowableTarget, records: readonly TestRecord[]): [string, string][] {
    const passed = records.filter(({ result }) => result === 'passed');
    const conditions = this.context.request.conditionsOf(target);
    const [names = [], ...others] = passed.map(({ variables }) => changedVariables(variables, conditions));
    const untried = names.filter((name) => others.every((each) => each.includes(name)));
    return untried.map((name) => [`$${name}`, `read the variable ${name}`]);
  }
}
