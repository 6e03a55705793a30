import { type CommandCase, selectWith } from '@nx-impact/testing/command-selection';
import { goRunner } from './runner';

const source = (name: string, imports: string[], code: string) =>
  `package ${name}\n${imports.map((path) => `import ${path.includes('"') ? path : `"${path}"`}\n`).join('')}${code}\n`;
const testing = (name: string, expression: string, imports: string[] = [], owner = 'calc') =>
  source(
    owner,
    ['testing', ...imports],
    `func Test${name}(t *testing.T) { if !(${expression}) { t.Fail() } }`,
  );
const CALC = 'app/calc/calc.go';
const calc = source(
  'calc',
  [],
  'func Add(a, b int) int { return a + b }\nfunc Mul(a, b int) int { return a * b }',
);
const service = {
  'app/go.mod': 'module example.com/app\ngo 1.21\n',
  [CALC]: calc,
  'app/calc/add_test.go': testing('Add', 'Add(2, 3) == 5'),
  'app/calc/mul_test.go': testing('Mul', 'Mul(2, 3) == 6'),
};
const breakAdd: CommandCase['change'] = { [CALC]: ['a + b', 'a - b'] };
const extra = (expression: string, imports?: string[], owner?: string) => ({
  'app/calc/extra_test.go': testing('Extra', expression, imports, owner),
});

const select = ({ files, ...rest }: CommandCase, command = 'go test ./...') =>
  selectWith(command, { files: { ...service, ...files }, ...rest });
const check = (sentence: string, selects: string[], given: CommandCase) =>
  test(sentence, async () => expect((await select(given)).names).toEqual(selects));

describe('declarations', () => {
  check('a comment selects nothing', [], { change: { [CALC]: ['func Add', '// Sums.\nfunc Add'] } });
  check('an external test package and a dot import are followed', ['add', 'extra'], {
    files: extra('Add(1, 1) == 2', ['. "example.com/app/calc"'], 'calc_test'),
    change: breakAdd,
  });
  check('a helper in another test file is followed', ['add', 'extra'], {
    files: { 'app/calc/helper_test.go': source('calc', [], 'var plus = Add'), ...extra('plus(1, 1) == 2') },
    change: breakAdd,
  });
  check('another module is followed, under the name that its package declares', ['extra'], {
    files: {
      'go.work': 'go 1.21\nuse ./app\nuse ./lib\n',
      'lib/go.mod': 'module example.com/go-tax\ngo 1.21\n',
      'lib/tax.go': source('tax', [], 'const Rate = 1'),
      ...extra('tax.Rate == 1', ['example.com/go-tax']),
    },
    change: { 'lib/tax.go': ['1', '2'] },
  });
  check('a name that now stands for another library selects its users', ['extra'], {
    files: {
      'app/calc/code.go': source(
        'calc',
        ['enc "encoding/base32"'],
        'func size() int { return enc.StdEncoding.EncodedLen(1) }',
      ),
      ...extra('size() == 8'),
    },
    change: { 'app/calc/code.go': ['base32', 'base64'] },
  });
  check('a constant depends on those before it', ['extra'], {
    files: { [CALC]: `${calc}const (\nA = iota\nB\n)\n`, ...extra('B == 1') },
    change: { [CALC]: ['\nB', '\nNew\nB'] },
  });
  check("an example's expected output is code", ['extra'], {
    files: {
      'app/calc/extra_test.go': source(
        'calc',
        ['fmt'],
        'func ExampleAdd() {\nfmt.Println(1)\n// Output: 1\n}',
      ),
    },
    change: { 'app/calc/extra_test.go': ['Output: 1', 'Output: 2'] },
  });
});

describe('methods', () => {
  const files = {
    [CALC]: `${calc}type base struct{}\nfunc (base) Total() int { return 1 }\nfunc (base) String() string { return "a" }\ntype Cart struct{ base }\n`,
    'app/calc/total_test.go': testing('Total', 'interface{ Total() int }(Cart{}).Total() == 1'),
    'app/calc/print_test.go': testing('Print', 'fmt.Sprint(Cart{}) == "a"', ['fmt']),
    'app/calc/named_test.go': testing('Named', 'reflect.ValueOf(Cart{}).Method(1).Call(nil)[0].Int() == 1', [
      'reflect',
    ]),
  };
  check('a method counts where it is named, or reached by reflection', ['named', 'total'], {
    files,
    change: { [CALC]: ['return 1', 'return 2'] },
  });
  check('a receiver decides a type assertion that calls nothing', ['extra'], {
    files: {
      [CALC]: `${calc}type Tag struct{}\nfunc (Tag) mark() {}\nfunc marked(v any) bool { _, ok := v.(interface{ mark() }); return ok }\n`,
      ...extra('marked(Tag{})'),
    },
    change: { [CALC]: ['(Tag) mark', '(*Tag) mark'] },
  });
  check('the standard library calls the methods of its interfaces', ['named', 'print', 'total'], {
    files,
    change: { [CALC]: ['"a"', '"b"'] },
  });
});

describe('load-time code', () => {
  const importer = { 'app/cart/cart_test.go': testing('Cart', 'true', ['_ "example.com/app/calc"'], 'cart') };
  check('init runs for every test that imports its package', ['add', 'mul', 'cart'], {
    files: { ...importer, [CALC]: `${calc}func init() { _ = 1 / Add(1, 1) }\n` },
    change: breakAdd,
  });
  check("so does a variable's initialiser", ['add', 'mul', 'cart'], {
    files: { ...importer, [CALC]: `${calc}var _ = 1 / Add(1, 1)\n` },
    change: breakAdd,
  });
  check('a key of an interface type may panic', ['add', 'mul'], {
    change: { [CALC]: `${calc}var index = map[any]int{[]int{1}: 1}\n` },
  });
  check('an error value and arithmetic select only their users', ['extra'], {
    files: {
      'app/calc/limits.go': source(
        'calc',
        ['errors', 'time'],
        'var Err = errors.New("a")\nvar Wait = 5 * time.Second',
      ),
      ...extra('Err != nil && Wait > 0'),
    },
    change: { 'app/calc/limits.go': ['"a")\nvar Wait = 5', '"b")\nvar Wait = 6'] },
  });
  check('a library may read its settings as it is initialised', ['add', 'mul'], {
    files: { 'app/calc/run.go': source('calc', ['example.org/task'], 'func Run() { task.Run() }') },
    change: { 'app/task.yaml': '' },
  });
  check('a generated file that git ignores may come from any other', ['add', 'mul'], {
    files: { '.gitignore': '.nx\n*.pb.go\n', 'app/calc/api.pb.go': 'package calc\n' },
    change: { 'web/api.proto': '' },
  });
  check('a variable sees the effects before it', ['extra'], {
    files: {
      [CALC]: `${calc}var n = 0\nfunc next() int { n++; return n }\nvar first = next()\nvar seen = n\n`,
      ...extra('seen == 1'),
    },
    change: { [CALC]: ['var first = next()\nvar seen = n', 'var seen = n\nvar first = next()'] },
  });
  check("TestMain runs for its own package's tests only", ['add', 'mul'], {
    files: {
      ...importer,
      'app/calc/main_test.go': source(
        'calc',
        ['testing'],
        'func TestMain(m *testing.M) { _ = 1 / Add(1, 1); m.Run() }',
      ),
    },
    change: breakAdd,
  });
});

describe('the compiler', () => {
  check('code that no test reaches is still compiled by one', ['add'], {
    change: { 'app/tool/tool.go': source('tool', [], 'func Broken() int { return "" }') },
  });
  check('so is an unused import', ['add'], {
    change: { [CALC]: ['\nfunc Add', '\nimport "fmt"\nfunc Add'] },
  });
  check('a test that is selected anyway serves', ['mul'], { change: { [CALC]: ['a * b', 'a / b'] } });
  check('a generator that is never built needs none', [], {
    change: { 'app/calc/gen.go': `//go:build ignore\n\n${source('main', ['os'], 'var code = os.Getpid()')}` },
  });
  check('so is what imported a removed package', ['add'], {
    files: { 'app/a/a.go': source('a', ['_ "example.com/app/b"'], ''), 'app/b/b.go': source('b', [], '') },
    change: { 'app/b/b.go': null },
  });
  test('a syntax error selects every test of the package, with a warning', async () => {
    const { names, selection } = await select({ change: { [CALC]: `${calc}func (` } });
    expect(names).toEqual(['add', 'mul']);
    expect(selection.warnings).toEqual([expect.stringContaining(`${CALC} could not be analysed`)]);
  });
});

describe('files', () => {
  check('a new file in an embedded folder selects its users', ['extra'], {
    files: {
      'app/calc/static/a.txt': '',
      'app/calc/files.go': source(
        'calc',
        ['embed'],
        '//go:embed static\nvar files embed.FS\nfunc count() int { all, _ := files.ReadDir("static"); return len(all) }',
      ),
      ...extra('count() == 1'),
    },
    change: { 'app/calc/static/b.txt': '' },
  });
  check('so does the source of an embedded folder that git ignores', ['extra'], {
    files: {
      'package.json': JSON.stringify({ scripts: { generate: 'bundle web/main.ts -o app/calc/dist' } }),
      'web/main.ts': '',
      'app/calc/files.go': source('calc', ['_ "embed"'], '//go:embed dist/main.js\nvar script string'),
      ...extra('script == ""'),
    },
    change: { 'web/main.ts': '1' },
  });
  check("testdata selects its package's tests", ['add', 'mul'], {
    change: { 'app/calc/testdata/a.go': 'x' },
  });
  check('another file selects the tests that read files', ['extra'], {
    files: {
      'app/a.json': '',
      ...extra('func() bool { b, _ := os.ReadFile("../a.json"); return len(b) == 0 }()', ['os']),
    },
    change: { 'app/a.json': '{}' },
  });
  check('go.sum selects all', ['add', 'mul'], { change: { 'app/go.sum': '\n' } });
  check('another project selects nothing', [], { change: { 'web/main.ts': '' } });
});

describe('what cannot be followed', () => {
  const elsewhere = { 'web/src/data.json': '{}' };
  const calling = (imports: string[], body: string) => ({
    'app/calc/use.go': source('calc', imports, `func use(name string) bool { ${body}; return true }`),
    ...extra('use("a")'),
  });

  test.each([
    ['a library', ['github.com/magefile/mage/sh'], 'sh.Run(name)'],
    ['one under another name than its path has', ['example.org/go-task'], 'task.Run(name)'],
    ['an unknown path', ['os'], 'os.ReadFile(name)'],
    ['a variable with two values', ['os'], 'path := "a"; path = name; os.Stat(path)'],
    ['a template', ['text/template'], 'template.New("").ParseFiles(name)'],
    ['an assertion about a file', ['github.com/stretchr/testify/assert'], 'assert.FileExists(nil, name)'],
  ])('%s may depend on any file but a lockfile', async (_, imports, body) => {
    const files = calling(imports, body);
    expect((await select({ files, change: elsewhere })).names).toEqual(['extra']);
    expect((await select({ files, change: { 'yarn.lock': '' } })).names).toEqual([]);
  });

  const followed = calling(
    ['os', 'path/filepath', 'github.com/stretchr/testify/assert'],
    'path := filepath.Join("..", "cases", name); os.ReadFile(path); assert.Equal(nil, os.Getenv(name), "")',
  );
  check('known paths and assertions leave a test narrowed', ['add'], {
    files: followed,
    change: { ...breakAdd, ...elsewhere },
  });
  check('a known folder counts wherever it is', ['extra'], {
    files: followed,
    change: { 'web/cases/a.go': 'package a' },
  });
  check('a library counts only for the functions that use it', ['add'], {
    files: { [CALC]: `${calc.replace('\n', '\nimport "example.org/task"\n')}func Run() { task.Run() }\n` },
    change: breakAdd,
  });
});

test('a name that a selected file has too is not skipped', async () => {
  const { selection, workspace } = await select({
    files: {
      'app/cart/cart_test.go': `${testing('Add', 'true', [], 'cart')}func TestCart(t *testing.T) {}\n`,
    },
    change: breakAdd,
  });
  const project = workspace.projects[0]!;
  const target = { id: selection.targets[0]!, project, target: project.targets['test']! };
  expect(goRunner.narrowWith!(selection.targets[0]!, target, workspace)).toEqual({
    args: ['--skip="^(TestMul|TestCart)$"'],
  });
});

test.each([
  'go test -skip=Slow ./...',
  'go test example.com/app/...',
  'go test ../lib/...',
  'go vet ./... && go test ./...',
])('%s runs whole', async (command) =>
  expect((await select({ change: breakAdd }, command)).selection.wholeTargets).toHaveLength(1),
);

test.each([
  ['-cover', true],
  ['-coverpkg=./...', true],
  ['-coverprofile cover.out', true],
  ['-cover=false', false],
])('go test %s needs whole coverage: %s', async (flag, enforcesCoverage) =>
  expect((await select({}, `go test ${flag} ./...`)).targets).toMatchObject([{ enforcesCoverage }]),
);

test('an audit keeps the helpers and TestMain of the files that it leaves out', () =>
  expect(goRunner.withoutTests!('func TestMain()\nfunc TestAdd()\nfunc ExampleAdd()\nfunc helper()')).toBe(
    'func TestMain()\nfunc NotTestAdd()\nfunc NotExampleAdd()\nfunc helper()',
  ));
