import { AGREES, differs, editedWorkspace, EQUIVALENT, notVerified } from '@nx-impact/testing/verification';

const json = JSON.stringify;

/** Each case is a function's name, its code with the edit, and what has to be said of it. */
const cases: Record<string, [name: string, code: string, expected: object][]> = {
  'a difference is shown with its smallest input': [
    [
      'shipping',
      'export const shipping = (cents: number) => (cents «>=→>» 4999 ? 0 : 499);',
      differs('shipping(4999)', 'returns 0', 'returns 499'),
    ],
    [
      'sorted',
      'export function sorted(all: number[]) { return «[...all]→all».sort((a, b) => a - b); }',
      differs('sorted([1, 0])', 'returns [0, 1], and leaves argument 1 as [1, 0]'),
    ],
    [
      'half',
      'function half(n: number) { return Math.«floor→trunc»(n / 2); }',
      differs('half(-1)', 'returns -1', 'returns -0'),
    ],
    [
      'load',
      `export async function load(id: string) { if (!id) throw new «Error→RangeError»('no id'); return id; }`,
      differs('load("")', 'rejects Error("no id")', 'rejects RangeError("no id")'),
    ],
    [
      'above',
      'export const above = (least: 5) => (n: number) => n «>→>=» least;',
      differs('above(5)(5)', 'returns false', 'returns true'),
    ],
    [
      'codec',
      `export const codec = () => ({ write: (on: boolean) => (on ? 'on' : «'off'→''»), size: 1 });`,
      differs('codec().write(false)', 'returns "off"', 'returns ""'),
    ],
    [
      'levelOf',
      `export function levelOf(plugins: Record<string, Record<string, Record<string, boolean>>>, plugin: string, group: string, rule: string) {
        return plugins[plugin]?.[group]?.[rule] «??→||» 'none'; }`,
      differs(),
    ],
    [
      'page',
      'export function page(size = «20→25») { return size; }',
      differs('page()', 'returns 20', 'returns 25'),
    ],
    [
      'upTo',
      'export function* upTo(n: 1 | 2) { for (let i = 0; i «<→<=» n; i++) yield i; }',
      differs('upTo(1)', 'returns iterator([0])'),
    ],
    [
      'has',
      'export const has = (all: number[], n: number) => all.«indexOf(n) >= 0→includes(n)»;',
      differs('has([NaN], NaN)'),
    ],
    [
      'count',
      'export function count(all: Map<string, number>, key: string) { all.set(key, (all.get(key) ?? «0→1») + 1); }',
      differs(),
    ],
    [
      'isStale',
      'export const isStale = (age: number) => age «>→>=» 5 * 60 * 1000;',
      differs('isStale(300000)'),
    ],
    [
      'each',
      'export function each(all: string[], visit: (item: string) => void) { for (const item of all«→.slice(1)») visit(item); }',
      differs(),
    ],
    [
      'guessed',
      'export function guessed(order) { return order.total «>=→>» 50; }',
      differs('guessed({ total: 50 })'),
    ],
    ['escape', '', differs('escape("")', 'returns "1"')],
    [
      'divide',
      `export function divide(by: number) { if (by === 0) throw new TypeError('Cannot divide by «zero→0»'); return 1 / by; }`,
      differs('divide(0)'),
    ],
    [
      'rates.net',
      'export const rates = { vat: 2, net(n: number) { return n «-→+» this.vat; } };',
      differs('rates.net(0)'),
    ],
  ],
  'a function changes with what it uses': [
    [
      'isLong',
      'const LIMIT = «80→81»; export const isLong = (text: string) => text.length > LIMIT;',
      differs(`isLong("${'x'.repeat(81)}")`),
    ],
    [
      'fee',
      `import { FEE } from './settings'; export const fee = (n: number) => n + FEE;`,
      differs('fee(0)', 'returns 3', 'returns 4'),
    ],
    [
      'gross',
      `import { tax } from './settings'; export const gross = (n: number) => «n + tax(n)→tax(n) + n»;`,
      differs(),
    ],
  ],
  'a method gets its receiver': [
    [
      'Stack.peek',
      'export class Stack { #items: number[] = []; push(n: number) { this.#items.push(n); } peek() { return this.#items.at(«-1→0»); } }',
      differs(),
    ],
    [
      'Meter.add',
      'export class Meter { constructor(public total: number) {} add(n: number) { this.total «+=→-=» n; } }',
      differs('new Meter(0).add(1)', 'returns undefined, and leaves this.total as 1'),
    ],
    [
      'Box.area',
      'export class Box { constructor(private side: number) {} get area() { return this.side «* this.side→* 2»; } }',
      differs('new Box(1).area'),
    ],
    ['Unit.#scale', 'export class Unit { #scale(n: number) { return n * «10→100»; } }', differs()],
    [
      'Name.initial',
      'export class Name { constructor(private «text→value»: string) {} initial() { return this.«text→value».charAt(0); } }',
      AGREES,
    ],
    ['Name.constructor', '', AGREES],
    [
      'origin',
      `class Origin { «→#reads = 0; »get x() { return 0; } }
      export const origin = (on: boolean) => («on === true→!!on» ? new Origin() : null);`,
      AGREES,
    ],
    [
      'price',
      `class Price { «#cents→#amount»: number; constructor(n: number) { this.«#cents→#amount» = n; } get cents() { return this.«#cents→#amount»; } }
      export const price = (n: number) => new Price(n * «100→10»);`,
      differs('price(1)'),
    ],
    ['Price.constructor', '', AGREES],
    ['Price.cents', '', AGREES],
    [
      'distance',
      `import { Point } from './settings'; export const distance = (p: Point) => p.norm()«→ + 1»;`,
      differs('distance(new Point(0))'),
    ],
  ],
  'equivalent needs a finite domain and nothing else to read': [
    [
      'locked',
      `export const locked = (role: 'admin' | 'guest', paid?: boolean) => «!(role === 'admin' || paid)→role !== 'admin' && !paid»;`,
      { ...EQUIVALENT, inputs: 8 },
    ],
    [
      'isOn',
      'enum Mode { Off, On } export const isOn = (mode: Mode) => mode «=== Mode.On→!== Mode.Off»;',
      EQUIVALENT,
    ],
    ['both', 'export const both = ({ a, b }: { a: boolean; b: boolean }) => «a && b→b && a»;', EQUIVALENT],
    ['copy', 'export const copy = (flags: { a: boolean }) => («{ ...flags }→{ a: flags.a }»);', AGREES],
    ['inner', 'export const inner = ({ a }: { a: { b: boolean } }) => («{ ...a }→{ b: a.b }»);', AGREES],
    [
      'settled',
      'export async function settled(p: Promise<boolean>) { try { return await p; } catch { return «false→true»; } }',
      notVerified('lines-not-run'),
    ],
    ['implied', '', AGREES],
    ['marked', 'export const marked = (on: boolean) => Object.assign([on], { mark: «1→2» });', AGREES],
    ['parts', `export const parts = (text: 'a' | 'b') => text.match(/(?<«one→other»>a)/);`, AGREES],
    [
      'canRead',
      'enum Right { Read = 1, Write = 2 } export const canRead = (right: Right) => «(right & Right.Read) > 0→right === Right.Read»;',
      AGREES,
    ],
    [
      'flag',
      'let strict = false; export const harden = () => (strict = true); export const flag = (on: boolean) => on«→ && !strict»;',
      AGREES,
    ],
    [
      'fromEnv',
      `export const fromEnv = (on: boolean) => on«→ && process.env.NO_SUCH_VARIABLE !== '1'»;`,
      AGREES,
    ],
    [
      'shadow',
      'let hidden = false; export function shadow(on: boolean) { { const hidden = 1; void hidden; } return on«→ || hidden»; }',
      AGREES,
    ],
  ],
  'where the project does not check for null, every type has null and undefined': [
    ['isOff', '', differs('isOff(null)', 'returns false', 'returns true')],
    ['isShut', '', differs('isShut({ open: null })')],
    ['isOpen', '', differs('isOpen(false)')],
    ['neither', '', { ...EQUIVALENT, inputs: 16 }],
  ],
  'a rewrite that keeps behaviour is not said to differ': [
    [
      'renamed',
      'export function renamed(«user→person»: any) { const { name } = «user→person»; return name; }',
      AGREES,
    ],
    [
      'empty',
      'export function empty(«all→items»: string[][]) { const [first] = «all→items»[0]!; return first; }',
      AGREES,
    ],
    ['keys', 'export const keys = (a: number, b: string) => («{ a, b }→{ b, a }»);', AGREES],
    [
      'stamp',
      'export const stamp = (text: string) => «text + Date.now()→`${text}${new Date().getTime()}`»;',
      AGREES,
    ],
    ['roll', 'export const roll = (sides: number) => «Math.random() * sides→sides * Math.random()»;', AGREES],
    ['here', 'export const here = (name: string) => «__dirname + name→`${__dirname}${name}`»;', AGREES],
    ['trace', 'export const trace = (text: string) => «→\n\n  void 0 ?? »new Error(text).stack;', AGREES],
    [
      'pad',
      'export function pad(n: number): string; export function pad(n: string, width: number): string; export function pad(n: number | string, width?: number) { return «width === undefined→typeof n === "number"» ? String(n) : n + "!"; }',
      AGREES,
    ],
    [
      'asks',
      'export const asks = (id: number, name: string, check: (user: object) => boolean) => check(«{ id, name }→{ name, id }»);',
      AGREES,
    ],
    [
      'greeting',
      'export function greeting(user: { name: string; address: { city: string } }) { «const { city } = user.address;→» return user.name; }',
      AGREES,
    ],
    [
      'Clock.constructor',
      'export class Clock { «→#now: () => number; »constructor(«private →»now: () => number) {«→ this.#now = now;» } }',
      { verdict: expect.not.stringMatching(/differs/) },
    ],
    [
      'sizer',
      'export const sizer = () => function (this: { size: number }, on: boolean) { «const { size } = this; return on ? size : 0→return on ? this.size : 0»; };',
      notVerified('lines-not-run'),
    ],
    [
      'narrowed',
      'export const narrowed = ()«→: unknown» => (n: 1) => «n→Math.abs(n)»;',
      notVerified('lines-not-run'),
    ],
    ['widened', 'export function widened(n: number«→, by = 1») { return n + «1→by»; }', AGREES],
    [
      'pick',
      'export const pick = <T>(all: T[], test: (item: T) => boolean) => all.filter(«test→(item) => test(item)»);',
      AGREES,
    ],
  ],
  'anything else names its obstacle': [
    [
      'draws',
      'export const draws = () => «[Math.random(), 0][0]→[Math.random(), Math.random()][1]» < 0.5;',
      { verdict: expect.not.stringMatching(/differs|equivalent/) },
    ],
    [
      'token',
      `import { randomUUID } from 'node:crypto'; export const token = (prefix: string) => «prefix + randomUUID()→prefix.concat(randomUUID())»;`,
      notVerified('unstable'),
    ],
    [
      'tagged',
      'const ID = randomUUID(); export const tagged = (text: string) => «ID + text→ID.concat(text)»;',
      notVerified('unstable', 'loaded again'),
    ],
    [
      'open',
      `export function open(handle: unknown) { if (!(handle instanceof WeakRef)) throw new TypeError('no'); return «1→2»; }`,
      notVerified('always-throws'),
    ],
    [
      'rare',
      'export function rare(text: string) {\n if (hash(text) === 7) return «1→2»; return 0; } const hash = (text: string) => text.length * 2;',
      notVerified('lines-not-run'),
    ],
    [
      'spin',
      'export function spin(on: boolean) { «→while (on);» return on; }',
      notVerified('time-limit', 'new version'),
    ],
    [
      'adder',
      'export function adder(n: number): unknown { const step = n + «1→2»; return (m: number) => m + step; }',
      notVerified('not-comparable'),
    ],
    [
      'warn',
      `export function warn(text: string) { console.warn(«text→text + '!'»); }`,
      notVerified('not-comparable', 'print'),
    ],
    [
      'coded',
      `export function coded(bad: boolean) { if (bad) throw Object.assign(new Error('no'), { code: «1→2» }); }`,
      notVerified('not-comparable', 'fields of the error'),
    ],
    [
      'remember',
      'let last = 0; export function remember(n: number) { last = n«→ + 1»; }',
      notVerified('not-comparable', 'variable last'),
    ],
    [
      'bumped',
      `import { pad as padded } from 'padder'; export const bumped = (n: number) => padded(n«→, 2»);`,
      notVerified('packages', 'padder'),
    ],
    [
      'reshaped',
      'export const reshaped = («n: number→{ n }: { n: number }») => n;',
      notVerified('no-inputs'),
    ],
    [
      'measure',
      'export const measure = (node: HTMLElement) => node.clientWidth + «1→2»;',
      notVerified('no-inputs'),
    ],
    ['fresh', '«→export const fresh = () => 1;»', notVerified('new')],
    ['gone', '«export const gone = () => 1;→»', notVerified('removed')],
    ['Double', '', notVerified('language')],
  ],
  'the tests give inputs, and are asked whether they notice': [
    [
      'title',
      'export function title(page) { return page.meta[page.kind].title.«trim→trimStart»(); }',
      {
        verdict: 'differs',
        witness: { source: 'captured' },
        tests: { status: 'miss', files: ['lib/title.spec.ts'] },
      },
    ],
    [
      'double',
      'export const double = (n: number) => n * «2→3»;',
      { witness: { source: 'invented' }, tests: { status: 'notice', files: ['lib/double.spec.ts'] } },
    ],
    ['untested', 'export const untested = (n: number) => n * «2→3»;', { tests: { status: 'none' } }],
  ],
};

const all = Object.values(cases).flat();
const workspace = editedWorkspace({
  'lib/project.json': json({ name: 'lib', targets: { test: { command: 'jest', options: { cwd: 'lib' } } } }),
  'lib/jest.config.json': json({ transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] } }),
  'lib/tsconfig.json': json({ files: [], references: [{ path: './tsconfig.lib.json' }] }),
  'lib/tsconfig.lib.json': json({ compilerOptions: { strict: true }, exclude: ['lax.ts'] }),
  'lib/lax.ts': `export const isOff = (on: boolean) => «on === false→!on»;
    export const isShut = (door: { open: boolean }) => «door?.open === false→!!door && !door.open»;
    export const isOpen = (on: boolean) => «!!on→on !== true»;
    export const neither = (a: boolean, b: boolean) => «!(a || b)→!a && !b»;`,
  'lib/code.ts': all.map(([, code]) => code).join('\r\n'),
  'lib/settings.ts': `export const FEE = «3→4»;
    export const tax = (n: number) => n * «0.1→0.2»;
    export class Point { constructor(readonly x: number) {} norm() { return Math.abs(this.x); } }
    export const typed = (n: «number→1 | 2») => n;`,
  'lib/legacy.js': `exports.escape = function (text) { return text.trim() + «1→2»; };
    exports.implied = (on = false) => («on === true→on» ? 1 : 0);`,
  'package.json': json({ name: 'workspace', dependencies: { padder: '«1→2».0.0' } }),
  'lib/node_modules/padder/index.js': 'exports.pad = String;',
  'lib/greeting.spec.ts': `import { greeting } from './code'; test('greets', () => void greeting({ name: 'a' } as any));`,
  'lib/title.spec.ts': `import { title } from './code';
    test('has one', () => expect(title({ kind: 'og', meta: { og: { title: ' customer-4711 ' } } })).toContain('c'));`,
  'lib/double.spec.ts': `import { double } from './code'; test('doubles', () => expect(double(2)).toBe(4));`,
  'lib/double.go': 'package lib\n\nfunc Double(n int) int { return «n * 2→n + n» }\n',
});

let result;
beforeAll(() => void (result = workspace.verify(['--fail-on=differs'])), 1_800_000);

describe.each(Object.entries(cases))('%s', (_, group) => {
  test.each(group)('%s', (name, _code, expected) => expect(result.functions[name]).toMatchObject(expected));
});

test('only what changed at run time is listed, a difference fails on request, and progress is shown', () => {
  expect(Object.keys(result.functions).sort()).toEqual([...all.map(([name]) => name), 'tax'].sort());
  expect(result.status).toBe(1);
  expect(result.stderr).toMatch(/^Comparing 1 of \d+: lib\/code.ts#shipping$/m);
});
