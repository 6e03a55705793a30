import { extract } from './extract';

const unitOf = (extension, text, name = 'component') =>
  extract(extension, text).units.find((unit) => unit.name === name);

const VUE = `<template>
  <Price :value="cart.total" />
</template>
<script setup lang="ts">
import Price from './Price.vue';
const cart: Cart = useCart();
</script>`;

test('a component is the default export, and refers to every top-level name', () => {
  expect(extract('.vue', VUE).exports).toEqual([['default', { to: 'component' }]]);
  expect(unitOf('.vue', VUE).references.map(({ to }) => to)).toEqual(['cart', 'Price']);
});

test('an import that only the template uses is loaded, and keeps its place in the file', () => {
  expect(extract('.vue', VUE).requests).toMatchObject([
    { specifier: './Price.vue', loads: 'always', line: 5, column: 18 },
  ]);
});

test('a template mentions its words, or any name if it computes a key', () => {
  expect(unitOf('.vue', VUE).names).toContain('total');
  expect(unitOf('.vue', VUE).names).not.toContain('*');
  expect(unitOf('.vue', VUE.replace('cart.total', 'cart[key]')).names).toEqual(['*']);
});

test('a template hands the names that it uses to the components in it', () => {
  expect(unitOf('.vue', VUE).handovers).toContainEqual({ value: { to: 'cart' }, callee: { to: 'Price' } });
});

test('an edit to the template changes the component, and the loading of the file, which it may break', () => {
  const edited = VUE.replace(':value', ':amount');

  expect(unitOf('.vue', edited).print).not.toBe(unitOf('.vue', VUE).print);
  expect(extract('.vue', edited).directives).not.toBe(extract('.vue', VUE).directives);
});

test.each([
  ['.vue', '<script>', 'effect'],
  ['.vue', '<script setup>', undefined],
  ['.svelte', '<script>', undefined],
  ['.svelte', '<script module>', 'effect'],
  ['.svelte', '<script context="module">', 'effect'],
])('what a call in a %s file under %s does as the file loads is %s', (extension, tag, runs) => {
  expect(unitOf(extension, `${tag}const cart = start();</script>`, 'cart').loading?.runs).toBe(runs);
});

test('both scripts are read, but not one in a comment or one that holds JSON', () => {
  const text = `<script module>const a = 1</script>
    <!-- <script>const b = 1</script> -->
    <script type="application/ld+json">{ "c": 1, "d": 2 }</script>
    <script lang="ts" generics="T extends Array<string>">let e: T</script>`;

  expect(extract('.svelte', text).units.map(({ name }) => name)).toEqual(['a', 'e', 'component']);
});

test('a block with a `src` and an `import()` in a template are requests', () => {
  const specifiersOf = (extension, text) => extract(extension, text).requests.map((each) => each.specifier);

  expect(specifiersOf('.vue', '<script src="./cart.js"></script>')).toEqual(['./cart.js']);
  expect(specifiersOf('.svelte', `{#await import('./Chart.svelte')}{/await}`)).toEqual(['./Chart.svelte']);
});

test('a Svelte store is subscribed to, and a rune is not', () => {
  expect(unitOf('.svelte', '<p>{$count}</p>').names).toContain('subscribe');
  expect(unitOf('.svelte', '<script>let a = $state(0);</script>').names).not.toContain('subscribe');
});
