import { brokenTexts } from '../../audit/sample';
import { languageOf } from '../registry';

async function broken(file: string, source: string) {
  const found = await languageOf(file)!.breakages!(file, source);
  const text = brokenTexts(found.map((breakage) => ({ ...breakage, id: '', file, source }))).get(file);
  return { names: found.map(({ name }) => name), text: text?.replaceAll('broken by nx-impact audit', '…') };
}

test('a Python function raises before its first statement, on the same line or an indented one', async () => {
  const source =
    'def é(): return 1\r\nclass A:\r\n\t@property\r\n\tdef m(self):\r\n\t\t# why\r\n\t\tdef inner(): pass\r\n';
  expect(await broken('a.py', source)).toEqual({
    names: ['é', 'A.m'],
    text:
      'def é(): raise RuntimeError("…"); return 1\r\nclass A:\r\n\t@property\r\n\tdef m(self):\r\n\t\t# why\r\n' +
      '\t\traise RuntimeError("…")\n\t\tdef inner(): pass\r\n',
  });
});

test('a Go function panics in a way that go vet does not call unreachable', async () => {
  const source = 'package a\ntype I interface { M() }\nfunc (t *T) M() {}\nfunc F() int {\n\treturn 1\n}\n';
  expect(await broken('a.go', source)).toEqual({
    names: ['T.M', 'F'],
    text:
      'package a\ntype I interface { M() }\nfunc (t *T) M() {if true { panic("…") }; }\n' +
      'func F() int {\n\tif true { panic("…") }; return 1\n}\n',
  });
});
