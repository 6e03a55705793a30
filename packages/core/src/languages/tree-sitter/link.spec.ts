import { createRepository } from '@nx-impact/testing/repository';
import { buildGraph } from '../../graph/build';
import type { Workspace } from '../../model/workspace';
import { openSnapshot } from '../../snapshot/open';

async function graphOf(files: Record<string, string>) {
  const { root } = createRepository(files, { borrowModules: false });
  return buildGraph(await openSnapshot(root), { root, projects: [] } as unknown as Workspace);
}

/** The edges that leave `from`, as `relation target method`. */
async function edgesOf(from: string, files: Record<string, string>) {
  const graph = await graphOf(files);
  expect(graph.unparsed).toEqual([]);
  const edges = graph.edges.filter(({ source }) => source === from);
  return [
    ...new Set(
      edges.map((edge) => `${edge.relation} ${edge.target} ${edge.method}${edge.ambiguous ? '?' : ''}`),
    ),
  ];
}

describe('Python', () => {
  const shop = {
    'py/pyproject.toml': '',
    'py/src/shop/__init__.py': 'from .add import add\nfrom .cart import *\n',
    'py/src/shop/add.py': 'def add(): ...\n',
    'py/src/shop/cart.py': `
class Base:
    def total(self): ...
class Cart(Base):
    def __init__(self): self.other = Base()
    def pay(self):
        super().total()
        self.other.total()
def make() -> Cart: ...
`,
  };

  test('names resolve through source roots, re-exports, stars and declared types', async () =>
    expect(
      await edgesOf('py/tests/t.py#f', {
        ...shop,
        'py/tests/t.py': `
import shop as s
from shop import add, make
def f(cart: s.Cart, make_other):
    add()
    with make() as c: c.total()
    cart.pay()
`,
      }),
    ).toEqual([
      'type-reference py/src/shop/cart.py#Cart import',
      'calls py/src/shop/add.py#add import',
      'calls py/src/shop/cart.py#make import',
      'calls py/src/shop/cart.py#Base.total import',
      'calls py/src/shop/cart.py#Cart.pay import',
    ]));

  test('parent-relative imports and importlib lead to files', async () =>
    expect(
      await edgesOf('py/src/shop/web/view.py', {
        ...shop,
        'py/src/shop/web/view.py': `import importlib\nfrom ..cart import Cart\nimportlib.import_module("shop.add")\n`,
      }),
    ).toEqual(['imports py/src/shop/cart.py import', 'imports py/src/shop/add.py import']));

  test('super and attributes of self lead to the inherited method', async () =>
    expect(await edgesOf('py/src/shop/cart.py#Cart.pay', shop)).toEqual([
      'calls py/src/shop/cart.py#Base.total scope',
    ]));

  test('a local hides a function, and an unknown receiver is a guess that keeps its ties', async () =>
    expect(
      await edgesOf('a.py#f', {
        'a.py': 'def g(): ...\ndef f(g, x):\n    g()\n    x.run()\n',
        'b.py': 'class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n',
      }),
    ).toEqual(['calls b.py#A.run kind?', 'calls b.py#B.run kind?']));

  test('circular imports and bases end', async () =>
    expect(
      await edgesOf('a.py#f', {
        'a.py': 'from b import *\nfrom b import x, B\nclass A(B): ...\ndef f():\n    x(); y(); A().z()\n',
        'b.py': 'from a import *\nfrom a import x, A\nclass B(A): ...\n',
      }),
    ).toEqual(['calls a.py#A scope']));
});

test('Go resolves across the modules of a workspace, through embedding and results', async () =>
  expect(
    await edgesOf('app/main.go#main', {
      'go.work': 'use (\n./app\n./lib\n)\n',
      'lib/go.mod': 'module example.com/lib\r\n',
      'lib/go-cart/cart.go':
        'package cart\ntype Cart struct { *base }\nfunc New[T any]() (*Cart, error) { return nil, nil }\n',
      'lib/go-cart/base.go': 'package cart\ntype base struct{}\nfunc (b *base) Total() int { return 0 }\n',
      'app/go.mod': 'module example.com/app\n',
      'app/log.go': 'package main\nfunc log() {}\n',
      'app/main.go': `package main
import "example.com/lib/go-cart"
func main() {
  c, _ := cart.New[int]()
  c.Total()
  log()
}`,
    }),
  ).toEqual([
    'calls lib/go-cart/cart.go#New import',
    'calls lib/go-cart/base.go#base.Total import',
    'calls app/log.go#log import',
  ]));

test('Go 1.26 is read, with new of an expression, generic aliases and ranges over functions', async () =>
  expect(
    await edgesOf('a.go#f', {
      'a.go': `package a
type Set[T comparable] = map[T]bool
type Cart struct{}
func limit() int { return 1 }
func all(yield func(int) bool) {}
func keep[T any](value T) {}
func f() {
  _, _, _ = new(limit() + 1), new([]Cart), new(new(")"))
  for range 3 { for range all {} }
  var _ Set[int]
  keep[int](count)
}`,
    }),
  ).toEqual([
    'calls a.go#limit scope',
    'type-reference a.go#Cart scope',
    'references a.go#all scope',
    'type-reference a.go#Set scope',
    'calls a.go#keep scope',
  ]));

test('Rust resolves modules, pub use, impl blocks elsewhere and other crates', async () =>
  expect(
    await edgesOf('app/src/main.rs#tests.run', {
      'lib/Cargo.toml': '[package]\nname = "my-lib"\n',
      'lib/src/lib.rs':
        'mod cart;\n#[path = "other.rs"]\nmod impls;\npub use cart::{inner::*, Cart as Basket};\n',
      'lib/src/cart.rs': '#![allow(\n  unused\n)]\npub mod inner;\npub struct Cart;\n',
      'lib/src/cart/inner.rs': 'pub fn free() {}\n',
      'lib/src/other.rs':
        'use crate::cart::Cart;\nimpl Cart {\n pub fn new() -> Option<Self> { None }\n pub fn total(&self) {}\n}\n',
      'app/src/main.rs': `use my_lib::Basket;
fn local() {}
mod tests {
  use super::*;
  fn run() { let b = Basket::new().unwrap(); b.total(); my_lib::free(); assert!(local()); }
}`,
    }),
  ).toEqual([
    'references lib/src/cart.rs#Cart import',
    'calls lib/src/other.rs#Cart.new import',
    'calls lib/src/other.rs#Cart.total import',
    'calls lib/src/cart/inner.rs#free import',
    'calls app/src/main.rs#local scope',
  ]));

test('Java resolves packages, static imports, fields and inherited methods', async () =>
  expect(
    await edgesOf('app/App.java#App.run', {
      'lib/Cart.java': 'package shop.lib;\npublic class Cart { public static Cart make() {} int total() {} }',
      'lib/Failure.java': 'package shop.lib;\npublic class Failure {}',
      'app/Base.java': 'package shop.app;\nclass Base { void log() {} }',
      'app/App.java': `package shop.app;
import shop.lib.*;
import static shop.lib.Cart.make;
class App extends Base {
  Cart cart;
  void run() { cart.total(); make(); log(); throw new Failure(); }
}`,
    }),
  ).toEqual([
    'calls lib/Cart.java#Cart.total import',
    'calls lib/Cart.java#Cart.make import',
    'calls app/Base.java#Base.log import',
    'calls lib/Failure.java#Failure import',
  ]));

test('Ruby resolves require_relative, nested constants and mixins', async () => {
  const files = {
    'lib/shop/cart.rb':
      'module Shop\n  module Log\n    def log; end\n  end\n  class Cart\n    def total; end\n  end\nend\n',
    'lib/app.rb': `require_relative 'shop/cart'
module Shop
  class App
    include Log
    def run
      cart = Cart.new
      cart.total
      log
    end
  end
end`,
  };
  expect(await edgesOf('lib/app.rb', files)).toEqual(['imports lib/shop/cart.rb import']);
  expect(await edgesOf('lib/app.rb#Shop.App.run', files)).toEqual([
    'references lib/shop/cart.rb#Shop.Cart import',
    'calls lib/shop/cart.rb#Shop.Cart import',
    'calls lib/shop/cart.rb#Shop.Cart.total import',
    'calls lib/shop/cart.rb#Shop.Log.log import',
  ]);
});

test('PHP resolves namespaces, aliases and typed properties, and PSR-4 decides between duplicates', async () => {
  const cart =
    '<?php namespace Shop\\Lib; class Cart { static function make(): self {} function total() {} }';
  expect(
    await edgesOf('app/App.php#App.run', {
      'composer.json': '{ "autoload": { "psr-4": { "Shop\\\\": "src/" } } }',
      'app/stubs/Cart.php': cart,
      'src/Lib/Cart.php': cart,
      'app/App.php': `<?php namespace App;
use Shop\\Lib\\{Cart as Basket};
class App {
  function __construct(private Basket $cart) {}
  function run() { $this->cart->total(); \\Shop\\Lib\\Cart::make(); }
}`,
    }),
  ).toEqual([
    'calls src/Lib/Cart.php#Cart.total import',
    'references src/Lib/Cart.php#Cart import',
    'calls src/Lib/Cart.php#Cart.make import',
  ]);
});

test("a trait's method comes before the parent's and the interface's", async () =>
  expect(
    await edgesOf('a.php#C.run', {
      'a.php': `<?php
class P { function f() {} }
interface I { function f(); }
trait T { function f() {} }
class C extends P implements I { use T; function run() { $this->f(); } }`,
    }),
  ).toEqual(['calls a.php#T.f scope']));

test('a fingerprint ignores comments, layout and line endings, but not a string or an indentation', async () => {
  const { nodes } = await graphOf({
    'a.py': 'def f(x):\n    if x:\n        g("a\\n b")\n        h()\n',
    'b.py': '\uFEFFdef f( x ):\r\n  # Why.\r\n  if x:\r\n    g("a\\n b")\r\n\r\n    h()\r\n',
    'c.py': 'def f(x):\n    if x:\n        g("a\\n c")\n        h()\n',
    'd.py': 'def f(x):\n    if x:\n        g("a\\n b")\n    h()\n',
  });
  const [a, ...others] = ['a', 'b', 'c', 'd'].map((name) => nodes.get(`${name}.py#f`)!.fingerprint);
  expect(others.map((other) => other === a)).toEqual([true, false, false]);
});

test('a file with a syntax error is reported, and external calls are recorded', async () => {
  const graph = await graphOf({ 'a.py': 'def (:\n', 'b.py': 'import os\nos.getcwd()\n' });
  expect(graph.unparsed).toEqual([{ file: 'a.py', reason: expect.stringContaining('syntax error') }]);
  expect(graph.unresolved).toContainEqual(
    expect.objectContaining({ name: 'getcwd', reason: 'external', line: 2 }),
  );
});
