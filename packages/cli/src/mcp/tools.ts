import { z } from 'zod';

/** A tool is the command of the same name. */
export interface Tool {
  readonly description: string;
  /** Each input is the flag of that name, unless `positional` or `piped` names it. */
  readonly inputs: z.ZodRawShape;
  readonly positional?: readonly string[];
  /** The input that goes to standard input, with `-` as its flag's value. */
  readonly piped?: string;
  /** The input that names a file to read, which has to be in the workspace. */
  readonly confined?: string;
  /** The list of the answer that `offset` pages through. */
  readonly paged?: string;
  /** The fields of the command's answer that would only crowd out the others. */
  readonly dropped?: readonly string[];
}

/** No answer is larger, so a larger budget would only be cut. */
const MOST_TOKENS = 12_000;

const word = (description: string) => z.string().min(1).max(2000).describe(description);
const symbol = word('A name such as Cart.total, an id such as src/cart.ts#Cart.total, a file, or file:line.');
const base = word(
  "Compare with the merge base of this git ref. By default, the workspace's base.",
).optional();
const head = word(
  'The revision to judge. By default the working tree, with its uncommitted edits.',
).optional();
const range = {
  base,
  head,
  files: z
    .array(word('A path.'))
    .max(500)
    .optional()
    .describe('Count just these files as changed throughout.'),
  uncommitted: z.boolean().optional().describe('Count only uncommitted changes.'),
  target: z.array(word('A name.')).max(50).optional().describe('The test targets. By default, all of them.'),
};
const maxTokens = z.int().min(1).max(MOST_TOKENS);

export const tools: Readonly<Record<string, Tool>> = {
  select: {
    description:
      'Lists the test files that can observe the change, each with its reason, and the targets that have to run ' +
      'whole. It runs no test: `nx-impact run` runs all of them.',
    inputs: range,
    paged: 'tests',
    dropped: ['targets'],
  },
  why: {
    description: 'Gives the chain from the change to one test file, or says why that file is skipped.',
    inputs: { test: word('The path of a test file, or the end of it.'), ...range },
    positional: ['test'],
  },
  impact: {
    description:
      'Lists what depends on a symbol, nearest first. Ask before an edit. To choose tests, use select.',
    inputs: { symbol, depth: z.int().min(1).optional().describe('Follow at most this many steps.') },
    positional: ['symbol'],
    paged: 'symbols',
  },
  refs: {
    description:
      'Lists the places that mention a symbol. A method other than scope, import or server is a guess.',
    inputs: { symbol },
    positional: ['symbol'],
    paged: 'references',
  },
  callees: {
    description: 'Lists what a symbol or its members call, and the calls that are external or unresolved.',
    inputs: { symbol },
    positional: ['symbol'],
    paged: 'calls',
  },
  path: {
    description: 'Gives a shortest way in which one symbol depends on another, or else the reverse.',
    inputs: { from: symbol, to: symbol },
    positional: ['from', 'to'],
  },
  outline: {
    description:
      "Gives a file's skeleton with lines: its imports, declarations, routes, calls and data flow.",
    inputs: { file: word('A source file, from the workspace root.') },
    positional: ['file'],
    confined: 'file',
    paged: 'items',
  },
  context: {
    description:
      "Ranks the files behind a stack trace or a test run's log: failing tests, their frames, then imports.",
    inputs: {
      trace: z.string().min(1).max(2_000_000).describe('The text of the trace or the log.'),
      base,
      depth: z.int().min(0).optional().describe('Follow at most this many imports.'),
      maxTokens: maxTokens.optional().describe('Add the source or outlines that fit in this many tokens.'),
    },
    piped: 'trace',
    paged: 'files',
  },
  gate: {
    description: 'Says whether the change makes the coupling worse: new cycles, hotspots and deep imports.',
    inputs: { base, head },
    paged: 'findings',
  },
  blueprint: {
    description:
      'Summarises the workspace or a project: its core modules with evidence, and its clusters. Start here.',
    inputs: {
      project: word("An Nx project's name. By default, the whole workspace.").optional(),
      maxTokens: maxTokens.default(MOST_TOKENS).describe('The budget.'),
    },
    positional: ['project'],
  },
};
