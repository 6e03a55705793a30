import { languageOf } from '../registry';

async function outline(file: string, text: string) {
  const { items } = await languageOf(file)!.outline(file, text);
  return items.map(({ kind, name, signature }) => `${kind} ${name}${signature ? ` | ${signature}` : ''}`);
}

test('a Python outline has decorators, routes, models, attributes, flows and the main guard', async () =>
  expect(
    await outline(
      'api.py',
      `from .db import Base
class User(Base):
    name: str = ""
@app.get("/users")
async def users(limit: int = 10) -> list[User]:
    with open(path) as file:
        for row in file: raise Missing(row)
    plugin = importlib.import_module("shop.plugin")
if __name__ == "__main__": main()
`,
    ),
  ).toEqual(
    expect.arrayContaining([
      'import .db | from .db import Base',
      'class User | class User(Base)',
      'model User',
      'attribute User.name | str',
      'decorator app.get',
      'route GET /users',
      'function users | async def users(limit: int = 10) -> list[User]',
      'export users',
      'type-reference list[User]',
      'flow users:file<-open',
      'flow users:row<-file',
      'throw Missing',
      'dynamic-import shop.plugin',
      'main-guard __name__ == "__main__"',
      'call main',
    ]),
  ));

test.each([
  [
    'a.go',
    'package a\nfunc (c *Cart) Pay(n int) { panic(Broke{}) }',
    'method Cart.Pay | func (c *Cart) Pay(n int)',
    'Broke{}',
  ],
  ['a.rs', 'impl Cart { fn pay(&self) { Err(Broke) } }', 'method Cart.pay | fn pay(&self)', 'Broke'],
  ['A.java', 'class Cart { void pay() { throw new Broke(); } }', 'method Cart.pay | void pay()', 'Broke'],
  ['a.rb', 'class Cart\n def pay(n)\n  raise Broke\n end\nend', 'method Cart.pay | def pay(n)', 'Broke'],
  [
    'a.php',
    '<?php class Cart { function pay() { throw new Broke(); } }',
    'method Cart.pay | function pay()',
    'Broke',
  ],
])('the outline of %s has its methods and what they raise', async (file, text, method, raised) =>
  expect(await outline(file, text)).toEqual(expect.arrayContaining([method, `throw ${raised}`])),
);
