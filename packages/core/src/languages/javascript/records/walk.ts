import { digestOf } from '../../../model/digest';
import { memoise } from '../../../model/memoise';
import type { Suite } from '../../../model/test-target';
import { describe } from '../dependencies/describe';
import { describeCode } from '../dependencies/describe-unit';
import { LoadOrder, type Trace } from '../dependencies/load-order';
import { possibilities } from '../dependencies/mock-readings';
import { mockingBy } from '../dependencies/mocks';
import { type Description, keyOf, RUNS_FILES, signatureOf, type Subject } from '../dependencies/subject';
import type { View } from '../dependencies/view';
import { type Code, codeOf, pruned } from './bodies';

/** By each file that a test loaded, the ids of the bodies that ran. */
export type Ran = ReadonlyMap<string, ReadonlySet<string>>;

/** Among those ids: something that the graph cannot follow asked for the file. */
export const EXPOSED = '*';

/** Among those of a test file: code ran for it where the recorder does not see every request, as in a child or a page. */
export const UNWATCHED = '?';

export interface Walked {
  readonly digest: string;
  readonly subjects: readonly Subject[];
  readonly mentions: ReadonlySet<string>;
  /** Whether the test may see lines and columns, in a stack trace. */
  readonly readsStacks: boolean;
}

/** A description, with the work that every test which reaches it would otherwise repeat. */
interface Step {
  readonly subject: Subject;
  readonly description: Description;
  readonly signature: string;
  /** Whether its own code imports or mocks a module by a computed name. */
  readonly computesRequest: boolean;
  readonly next: readonly (readonly [key: string, subject: Subject])[];
}

const NOTHING: ReadonlySet<string> = new Set();

/** Walks footprints under one runner config. The record says which functions ran, so no method waits for its name. */
export class PrunedWalk {
  private readonly steps = new Map<string, Step>();
  private readonly loadOrder: LoadOrder;

  constructor(private readonly view: View) {
    this.loadOrder = new LoadOrder(view);
  }

  /** `entries` are the loaded files that came by way of no import, so that any of their exports may be used. */
  of(test: string, { setupFiles }: Suite, ran: Ran, entries: readonly string[]): Walked {
    const reached = new Map<string, Step>();
    const reach = (subject: Subject, key = keyOf(subject)): void => {
      if (!reached.has(key)) reached.set(key, this.stepOf(subject, key, ran));
    };
    const use = (file: string): void => reach({ kind: 'exports', file });

    for (const [file, bodies] of ran) {
      reach({ kind: 'load', file });
      const active = bodies.size > 0 ? [...this.codeIn(file)] : [];
      for (const [name, parts] of active)
        if (parts.some((part) => part.bodies.some(({ id }) => bodies.has(id))))
          reach({ kind: 'unit', file, name });
    }
    const roots = [...setupFiles, test];
    for (const file of [...roots, ...entries]) use(file);
    const mentions = new Set<string>();
    let readsStacks = false;
    const isUnwatched = ran.get(test)?.has(UNWATCHED) === true;
    let usesAll = false;
    for (const { description, computesRequest, next } of reached.values()) {
      for (const [key, subject] of next) reach(subject, key);
      // The recorder has named the files that libraries asked for. Where it cannot, any loaded file may be one.
      const mayUseAny = computesRequest || (isUnwatched && description.names?.includes(RUNS_FILES) === true);
      if (mayUseAny && !usesAll) [...ran.keys()].forEach(use);
      usesAll ||= mayUseAny;
      for (const name of description.names ?? []) mentions.add(name);
      readsStacks ||= description.signs?.includes('stack') === true;
    }

    const steps = [...reached.values()];
    const filesOf = (kind: Subject['kind']): string[] =>
      steps.flatMap(({ subject }) => (subject.kind === kind ? [subject.file] : [])).sort();
    const starts = [roots, ...[...entries, ...filesOf('entry')].map((file) => [file])];
    const prints = steps.flatMap(({ signature }) => signature || []).sort();
    return {
      digest: digestOf([prints, this.orderOf(starts, [...ran.keys()])]),
      subjects: steps.map(({ subject }) => subject),
      mentions,
      readsStacks,
    };
  }

  private orderOf(starts: readonly (readonly string[])[], loaded: readonly string[]): string[] {
    const readings = possibilities(mockingBy(this.view, loaded));
    const printOf = memoise(({ effects, observers, risks, tangles, oneWay }: Trace) =>
      digestOf([effects, [...observers], [...risks.keys()], tangles, oneWay]),
    );
    return starts.flatMap((roots) =>
      readings.flatMap((mocking) => this.loadOrder.traces(roots, mocking).map(printOf)),
    );
  }

  /** By the name of a declaration, its own code and that of its members. */
  private readonly codeIn = memoise((file: string): ReadonlyMap<string, readonly Code[]> => {
    const facts = this.view.program.module(file)?.facts;
    const byName = new Map<string, Code[]>();
    for (const code of facts ? codeOf(facts) : []) {
      const parts = byName.get(code.owner.name) ?? [];
      parts.push(code);
      byName.set(code.owner.name, parts);
    }
    return byName;
  });

  private stepOf(subject: Subject, key: string, ran: Ran): Step {
    const parts = subject.kind === 'unit' ? this.codeIn(subject.file).get(subject.name ?? '') : undefined;
    const bodies = ran.get(subject.file) ?? NOTHING;
    const live = parts?.flatMap((part) => part.bodies.flatMap(({ id }) => (bodies.has(id) ? id : [])));
    const variant = live?.length ? `${key}\0${live.join()}` : key;
    const known = this.steps.get(variant);
    if (known) return known;

    const described = parts
      ? this.describeRun(subject.file, parts, bodies)
      : describe(this.view, [], subject);
    // Doubts are dropped, since the record shows where they led.
    const links = described.links
      .filter(({ to }) => to.kind !== 'unknown')
      .map((link) => ({ ...link, to: asRecorded(link.to) }));
    const description = { ...described, links };
    const signature = signatureOf(description);
    // A module that does nothing as it loads is left out, so that a barrel can gain one. Its imports count in the order.
    const isInert = subject.kind === 'load' && signature === '';
    const next = links.map(({ to }) => [keyOf(to), to] as const);
    const computesRequest = described.links.some(
      ({ to, library }) => to.kind === 'unknown' && to.name === 'runs' && !library,
    );
    const step = {
      subject,
      description,
      computesRequest,
      signature: isInert ? '' : digestOf([key, signature]),
      next,
    };
    this.steps.set(variant, step);
    return step;
  }

  private describeRun(file: string, parts: readonly Code[], ran: ReadonlySet<string>): Description {
    const each = parts.map((code) => describeCode(this.view, file, pruned(code, ran)));
    return {
      print: each.map(({ print }) => print).join(),
      links: each.flatMap(({ links }) => links),
      names: each.flatMap(({ names = [] }) => names),
      signs: each.flatMap(({ signs = [] }) => signs),
    };
  }
}

/** These kinds differ only in which functions may be called, which the record knows. */
function asRecorded(subject: Subject): Subject {
  const { kind, file, name } = subject;
  return kind === 'call' || kind === 'open' || kind === 'member' ? { kind: 'unit', file, name } : subject;
}
