import { stripVTControlCharacters } from 'node:util';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import draft04 from 'ajv/lib/refs/json-schema-draft-04.json';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import type { Finding } from '@nx-impact/core/model/gate';
import { formats, type Format } from './formats';
import type { Review } from './review';

/** A review in which `name` stands wherever text from a user's code can. */
function reviewOf(name: string, count = 1): Review {
  const file = `${name}.ts`;
  const finding: Finding = {
    id: 'f00d',
    rule: 'deep-import',
    severity: 'error',
    project: 'math',
    specifier: name,
    message: `${name} bypasses the entry points of math.`,
    file,
    line: 3,
    evidence: [{ file, line: 3, note: `imports ${name}` }],
  };
  const id = { project: name, target: 'test' };
  const test = { ...id, file, reason: { kind: 'uses', message: `uses ${name}`, chain: [] } } as const;
  const many = <Item>(item: Item) => Array<Item>(count).fill(item);
  return {
    base: 'a'.repeat(40),
    head: undefined,
    folder: 'web/',
    verdict: {
      passed: false,
      findings: many(finding),
      excepted: many({ ...finding, reason: name }),
      staleExceptions: many({ path: name, reason: name }),
      impact: { changedSymbols: 1, dependentSymbols: 7 },
      unchecked: { unparsedFiles: many({ file, reason: name }), unresolvedReferences: 2 },
    },
    selection: {
      changedFiles: [file],
      changedSymbols: [],
      tests: many(test),
      targets: [
        { ...id, runner: 'jest', enforcesCoverage: false, selected: many(file), skipped: ['b', 'c'] },
      ],
      wholeTargets: [{ ...id, reason: name }],
      warnings: [name],
    },
  };
}

const render = async (format: Format, review: Review) =>
  stripVTControlCharacters((await formats[format]())(review));

const pieces = [
  '@team',
  '#12',
  '`',
  '``',
  '<b>',
  '</details>',
  '[a](b)',
  '*x*',
  '\n',
  '\r',
  ' ',
  '\\',
  '|',
  '1.',
];
const morePieces = [
  '::error::',
  '##[error]',
  '%0A',
  ',',
  ':',
  '\u001b[2J',
  'www.example.com',
  ':tada:',
  'é',
  '{0}',
];
const awkwardName = fc
  .array(fc.constantFrom(...pieces, ...morePieces), { minLength: 1 })
  .map((parts) => parts.join(''));
const forAwkwardNames = (check: (review: Review) => Promise<void>) =>
  fc.assert(
    fc.asyncProperty(
      awkwardName.map((name) => reviewOf(name)),
      check,
    ),
    { seed: 1, numRuns: 200 },
  );

test.each(['terminal', 'markdown'] as const)(
  '%s gives the verdict, impact, tests and what was not checked',
  async (format) => {
    const report = await render(format, reviewOf('add'));
    expect(report).toContain('Coupling gate failed: 1 error, 0 warnings');
    expect(report).toContain('7 symbols depend on 1 changed symbol.');
    expect(report).toContain('1 of 3 test files selected, and 1 whole target');
    expect(report).toContain('uses add');
    expect(report).toContain('The exception for add is stale');
    expect(report).toContain('This review ran no tests. The selection skips 2 test files.');
    expect(report).toContain('2 unresolved references');
  },
);

test('Markdown folds long lists, and fits in a comment without losing a section', async () => {
  const report = await render('markdown', reviewOf('名前'.repeat(40), 5000));
  expect(Buffer.byteLength(report)).toBeLessThan(65_536);
  expect(report.match(/<\/details>/g)).toHaveLength(4);
  expect(report.match(/- and \d+ more/g)).toHaveLength(4);
  expect(await render('markdown', reviewOf('add'))).not.toContain('<details>');
});

test('in Markdown a name adds no element, mention or link', async () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  const outsideCode = async (review: Review) =>
    markdown.render(await render('markdown', review)).replace(/<code>.*?<\/code>/g, '');
  const elements = (html: string) => html.match(/<[^>]*>/g);
  const expected = elements(await outsideCode(reviewOf('add')));
  await forAwkwardNames(async (review) => {
    const html = await outsideCode(review);
    expect(elements(html)).toEqual(expected);
    expect(html).not.toMatch(/[@#`]|www|:tada:/);
  });
});

test('in no format does a name become a workflow command', () =>
  forAwkwardNames(async (review) => {
    for (const format of Object.keys(formats) as Format[]) {
      const report = (await formats[format]())(review);
      expect(report).not.toContain('\u001b[2J');
      expect(report).not.toContain('##[');
      const commands = stripVTControlCharacters(report).match(/^\s*::.*/gm) ?? [];
      const own = expect.stringMatching(/^::\w+ file=[^,:]+,line=\d,title=[^,:]+::/);
      expect(commands).toEqual(format === 'github' ? [own, own] : []);
    }
  }));

test('SARIF is valid, whatever the names', async () => {
  const validate = new Ajv({ schemaId: 'auto', format: 'full' }).addMetaSchema(draft04).compile(sarifSchema);
  expect(validate({ version: '2.1.0', runs: [{}] })).toBe(false);
  await forAwkwardNames(async (review) => {
    const sarif = JSON.parse(await render('sarif', review));
    validate(sarif);
    expect(validate.errors).toBeNull();
    const { uri } = sarif.runs[0].results[0].locations[0].physicalLocation.artifactLocation;
    expect(decodeURIComponent(uri)).toBe(`web/${review.verdict.findings[0]!.file}`);
  });
});

test("past GitHub's limit, the last annotation of a level counts the rest", async () => {
  const errorsOf = async (count: number) =>
    (await render('github', reviewOf('add', count))).match(/^::error .*/gm);
  expect(await errorsOf(10)).toEqual(Array(10).fill(expect.stringContaining('file=')));
  expect((await errorsOf(25))?.slice(9)).toEqual([expect.stringContaining('16 more errors')]);
});

test('code hosts get paths from the root of the repository', async () => {
  expect((await render('github', reviewOf('a,b'))).split('\n')[0]).toBe(
    '::error file=web/a%2Cb.ts,line=3,title=nx-impact deep-import::a,b bypasses the entry points of math.%0Aa,b.ts:3 imports a,b',
  );
  expect(JSON.parse(await render('gitlab', reviewOf('add')))).toEqual([
    {
      description: 'add bypasses the entry points of math.',
      check_name: 'deep-import',
      fingerprint: 'f00d',
      severity: 'major',
      location: { path: 'web/add.ts', lines: { begin: 3 } },
    },
  ]);
});

test('JSON keeps names exactly', () =>
  forAwkwardNames(async (review) => {
    expect(JSON.parse(await render('json', review))).toMatchObject({
      schemaVersion: 1,
      head: null,
      ...review.verdict,
      tests: { total: 3, selected: review.selection!.tests },
    });
  }));
