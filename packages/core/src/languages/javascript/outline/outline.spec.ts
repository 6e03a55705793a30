import type { OutlineItem } from '../../../model/outline';
import { outline } from './outline';

const itemsOf = (source: string, kinds: OutlineItem['kind'][], path = 'a.ts') =>
  outline(path, source).items.filter(({ kind }) => kinds.includes(kind));
const names = (kind: OutlineItem['kind'], source: string) => itemsOf(source, [kind]).map(({ name }) => name);
const declared = (source: string, path?: string) =>
  itemsOf(source, ['function', 'class', 'method', 'attribute'], path).map(
    ({ line, kind, name, signature }) => `${line} ${kind} ${name}: ${signature}`,
  );

test('imports and exports are listed in both module systems', () => {
  const source = `
    import a, { b } from './a';
    import type { T } from './types';
    import legacy = require('./legacy');
    const fs = require('node:fs');
    export * from './all';
    export * as space from './space';
    export { c as d } from './c';
    export const { x, y: [z] } = a, w = 1;
    export interface Shape {}
    export default b;
    exports.old = 1;
    module.exports = { older, oldest() {} };`;
  expect(names('import', source)).toEqual([
    './a',
    './types',
    './legacy',
    'node:fs',
    './all',
    './space',
    './c',
  ]);
  expect(names('export', source).join(' ')).toBe('* space d x z w Shape default old older oldest');
});

test('a declaration has its head as its signature, without decorators or body', () => {
  expect(
    declared(`@Injectable()
export class Cart<T> extends Base implements Sized {
  @Input() private items: Map<string, T> = new Map();
  static #count = 0;
  onClick = async (event: Event) => ({ event });
  constructor(@Inject(Db) private readonly db: Db, plain: string) { super(); }
  @Cached()
  async total(
    rate = 1,
  ): Promise<number> { const local = 1; function round(n: number) {} }
}
export const add = (a: number, b: number): number => a + b;
export const api = { list() {}, limit: 3 } satisfies Api;
interface Sized { size: number; grow(by: number): void }
type Id = string | number;
export default function () {}`),
  ).toEqual([
    '2 class Cart: class Cart<T> extends Base implements Sized',
    '3 attribute Cart.items: private items: Map<string, T>',
    '4 attribute Cart.#count: static #count',
    '5 method Cart.onClick: onClick = async (event: Event)',
    '6 method Cart.constructor: constructor(@Inject(Db) private readonly db: Db, plain: string)',
    '6 attribute Cart.db: private readonly db: Db',
    '8 method Cart.total: async total(rate = 1): Promise<number>',
    '10 function Cart.total.round: function round(n: number)',
    '12 function add: const add = (a: number, b: number): number',
    '13 attribute api: const api',
    '13 method api.list: list()',
    '14 class Sized: interface Sized',
    '14 attribute Sized.size: size: number',
    '14 method Sized.grow: grow(by: number): void',
    '15 class Id: type Id = string | number',
    '16 function default: function ()',
  ]);
});

test('routes of Express and Fastify are found, and requests of a client are not', () => {
  const source = `
    const web = express();
    web.get('/health', health);
    router.post(['/a', '/b'], auth, (req, res) => {});
    router.route('/users').get(list).delete(remove);
    fastify.route({ method: ['PUT', 'PATCH'], url: '/items/:id', handler: update });
    export default async (scope) => { scope.get('/plugin', { schema }, async () => 1); };
    app.get('port');
    axios.get('/remote', config);
    this.http.post('/remote', body);
    cache.get('key', () => 1);`;
  expect(itemsOf(source, ['route']).map(({ name, signature = '' }) => `${name} ${signature}`.trim())).toEqual(
    [
      'GET /health health',
      'POST /a',
      'POST /b',
      'GET /users list',
      'DELETE /users remove',
      'PUT /items/:id update',
      'PATCH /items/:id update',
      'GET /plugin',
    ],
  );
});

test("a NestJS route joins its controller's prefix", () => {
  const source = `
    @Controller('users') class Users { @Get() list() {} @Delete('/:id') remove() {} }
    @Controller({ path: 'v2/' }) class Next { @Post(CREATE) create() {} }`;
  expect(itemsOf(source, ['route']).map(({ name, signature }) => `${name} ${signature}`)).toEqual([
    'GET /users Users.list',
    'DELETE /users/:id Users.remove',
    'POST /v2/{CREATE} Next.create',
  ]);
});

test('models and schemas are told from other classes and values', () => {
  const source = `
    @Entity() class User {}
    class Order extends Sequelize.Model {}
    class Plain extends Base {}
    const input = z.object({ a: z.string() }).strict();
    const parsed = z.object({}).parse(data);
    const catSchema = new mongoose.Schema({});
    const Cat = model('Cat', catSchema);
    const posts = pgTable('posts', {});
    const other = create({});`;
  expect(names('model', source)).toEqual(['User', 'Order', 'input', 'catSchema', 'Cat', 'posts']);
});

test('calls, types, throws and dynamic imports are listed once for each function', () => {
  const source = `
    async function load<Kind>(id: Id, kind: Kind): Promise<db.Row> {
      log(1); log(2);
      if (!id) throw new NotFound(id);
      await import('./lazy');
      await import(\`./\${kind}\`);
      return this.rows?.find(require('./match')) as const;
    }`;
  expect(names('call', source)).toEqual(['log', 'NotFound', 'this.rows.find']);
  expect(names('type-reference', source)).toEqual(['Id', 'Promise', 'db.Row']);
  expect(names('throw', source)).toEqual(['NotFound']);
  expect(names('dynamic-import', source)).toEqual(['./lazy', '`./${kind}`', './match']);
});

test('data flows from assignments and loops', () => {
  const source = `
    const rate = config.rate ?? fallback;
    class Cart {
      async total(items) {
        let sum = 0;
        const { tax, fees: [first] } = await rules(items);
        for (const item of items) sum += item.price * rate;
        this.last = sum;
      }
    }`;
  expect(names('flow', source)).toEqual([
    'module:rate<-config.rate',
    'module:rate<-fallback',
    'Cart.total:tax<-rules',
    'Cart.total:first<-rules',
    'Cart.total:item<-items',
    'Cart.total:sum<-item.price',
    'Cart.total:sum<-rate',
    'Cart.total:this.last<-sum',
  ]);
});

test("a component's script keeps its lines, whatever the line ends", () => {
  const vue =
    '<template>é</template>\n<script setup lang="ts">\nfunction open(\n  id: string,\n) {}\n</script>';
  for (const text of [vue, vue.replaceAll('\n', '\r\n')]) {
    expect(declared(text, 'a.vue')).toEqual(['3 function open: function open(id: string)']);
  }
});
