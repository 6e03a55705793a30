import type { Loading } from '../model/loading';
import { chooseWitnesses } from './witnesses';

type Row = readonly [test: string, file: string, more?: Details];

interface Details {
  readonly way?: string;
  readonly target?: string;
  readonly certain?: boolean;
  readonly isNear?: boolean;
}

/** The tests that are selected in the end. Both orders of the rows must give the same. */
function witnesses(rows: readonly Row[], already: readonly string[] = []): string[] {
  const [forwards = [], backwards] = [rows, [...rows].reverse()].map((ordered) => {
    const loadings = ordered.map(([test, file, details = {}]): Loading => {
      const { way = '', target = 'test', certain = true, isNear = false } = details;
      const loader = { test, target: { project: test, target }, suite: 0, isNear };
      return { file, way, why: 'which changed', loader, certain };
    });
    const chosen = chooseWitnesses(loadings, ({ loader: { test } }) => already.includes(test));
    return [...already, ...chosen.map(({ loader }) => loader.test)].sort();
  });
  expect(backwards).toEqual(forwards);
  return forwards;
}

test('projects that load a file alike share one witness, from the project of the file if it has one', () => {
  const first: Row = ['a', 'x'];
  expect(witnesses([first, ['b', 'x']])).toEqual(['a']);
  expect(witnesses([first, ['b', 'x', { isNear: true }]])).toEqual(['b']);
});

test('each way and each name of a target has a witness of its own', () => {
  const rows: Row[] = [
    ['a', 'x'],
    ['b', 'x', { way: 'babel' }],
    ['c', 'x', { target: 'integration' }],
    ['d', 'x'],
  ];
  expect(witnesses(rows)).toEqual(['a', 'b', 'c']);
});

test('a test that is selected anyway serves, but only if it is sure to load the file', () => {
  const first: Row = ['a', 'x'];
  expect(witnesses([first, ['b', 'x']], ['b'])).toEqual(['b']);
  expect(witnesses([first, ['b', 'x', { certain: false }]], ['b'])).toEqual(['a', 'b']);
});

test('one test that loads two files is preferred to two tests', () => {
  const rows: Row[] = [
    ['a', 'x'],
    ['b', 'y'],
    ['c', 'x'],
    ['c', 'y'],
  ];
  expect(witnesses(rows)).toEqual(['c']);
});

test('where no test is sure to load a file, all that may are selected', () => {
  const rows: Row[] = [
    ['a', 'x', { certain: false }],
    ['b', 'x', { certain: false }],
  ];
  expect(witnesses(rows)).toEqual(['a', 'b']);
});
