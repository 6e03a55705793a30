import type { NxJsonConfiguration } from '@nx/devkit';
import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { type Options, type Severity, UserError } from '@nx-impact/core/model';

export const PLUGIN_NAME = 'nx-impact';

/** An object that refuses an unknown key, and names the nearest valid one. Use it for nested options too. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const nearest = (key: string) =>
    `unknown option "${key}", did you mean "${closest(key, Object.keys(shape))}"?`;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(nearest).join(' ') : undefined),
  });
}

const globs = z.array(z.string().min(1));
const flag = (value: boolean, description: string) => z.boolean().default(value).describe(description);

const threshold = (value: number, description: string) =>
  z.number().min(0).default(value).describe(description);
const fraction = (value: number, description: string) =>
  z.number().min(0).max(1).default(value).describe(description);
const severity = (value: Severity) => z.enum(['error', 'warning', 'off']).default(value);

const rulesSchema = section({
  hotspot: section({
    severity: severity('error'),
    minScore: threshold(200, 'The least product of callers and callees that makes a hotspot.'),
    minCallers: threshold(10, 'The fewest callers that make a hotspot.'),
    minCallees: threshold(5, 'The fewest callees that make a hotspot.'),
    minIncrease: threshold(50, 'By how many percent the product must rise.'),
  }).prefault({}),
  'new-cycle': section({
    severity: severity('error'),
    minIncrease: threshold(0, 'By how many percent an old cycle must grow.'),
  }).prefault({}),
  'unstable-dependency': section({
    severity: severity('warning'),
    minCallers: threshold(3, 'The fewest dependent projects that make a project stable.'),
    maxInstability: fraction(0.3, 'The highest instability of a stable project.'),
    minGap: fraction(0.4, 'How much less stable the new dependency must be.'),
  }).prefault({}),
  'deep-import': section({
    severity: severity('warning'),
    minImports: threshold(1, 'How many new deep imports of one project it takes.'),
  }).prefault({}),
});

const exceptionSchema = section({
  rule: rulesSchema.keyof().optional(),
  symbol: z.string().min(1).optional(),
  path: z.string().min(1).optional(),
  reason: z.string('an exception needs a reason').trim().min(1, 'an exception needs a reason'),
}).refine(({ symbol, path }) => !symbol !== !path, 'an exception names either a symbol or a path');

export const optionsSchema = section({
  alwaysRun: globs.default([]).describe('Globs of tests that are never skipped.'),
  runAllOn: globs.default([]).describe('Globs of files whose change runs every test.'),
  ignore: globs.default([]).describe('Globs of files whose change selects nothing.'),
  dependencies: z
    .array(section({ tests: globs.min(1), paths: globs.min(1) }))
    .default([])
    .describe('Tests that depend on paths in a way that the code does not show. Both are globs.'),
  members: flag(true, 'Whether methods and the functions of object literals are units of their own.'),
  deferringWrappers: z
    .array(z.string().regex(/^[^#]+#[^#]+$/, 'expected "package#export"'))
    .default([])
    .describe('Library functions that store a function or class without calling it, as package#export.'),
  shadow: flag(false, 'Run everything, and report what would have been skipped.'),
  record: flag(true, 'Record what tests do, and select by those records.'),
  // The migration removes it, but an nx.json that has not been migrated must still load.
  allowPartialCoverage: z
    .boolean()
    .optional()
    .meta({ deprecated: true, description: 'It has no effect: a narrowed run keeps its coverage whole.' }),
  addMissingDependencies: flag(false, 'Add the project edges that the symbol graph has and Nx lacks.'),
  languageServers: section({
    timeout: z
      .number()
      .positive()
      .max(3600)
      .default(20)
      .describe('The seconds that a server may take to start, or over one answer.'),
  })
    .prefault({})
    .describe('The language servers that index --lsp asks.'),
  gate: section({ rules: rulesSchema.prefault({}), exceptions: z.array(exceptionSchema).default([]) })
    .prefault({})
    .describe('The severity and thresholds of each coupling rule, and the exceptions to them.'),
  export: section({
    out: z
      .string()
      .regex(/^(?!\/|\\|\w:|(.*[/\\])?\.\.[/\\]).+\.json$/, 'expected a .json file inside the workspace')
      .optional()
      .describe('The file that index and export write, from the workspace root.'),
    lines: flag(false, 'Write one record to a line, for a file that is committed.'),
    cluster: flag(true, 'Add communities to the nodes, and hyperedges.'),
  })
    .optional()
    .describe('The exported graph.'),
});

/** Validates the options that Nx hands to the plugin, and applies the defaults. */
export function parseOptions(given: unknown): Options {
  const result = optionsSchema.safeParse(given ?? {});
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new UserError(`Fix the options of ${PLUGIN_NAME} in nx.json: ${faults.join('; ')}`);
}

/** The options of the plugin's entry in `nx.json`, or the defaults if there is none. */
export function readOptions(nxJson: NxJsonConfiguration): Options {
  const entry = nxJson.plugins?.find((plugin) => typeof plugin !== 'string' && plugin.plugin === PLUGIN_NAME);
  return parseOptions(typeof entry === 'object' ? entry.options : undefined);
}
