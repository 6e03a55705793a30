import type { SymbolKind } from '../model/graph';
import { createCascade, type Question } from './cascade';

function guess(symbols: string[], question: Partial<Question> = {}, imported: string[] = []) {
  const nodes = symbols.map((symbol) => {
    const [id = '', kind = 'method'] = symbol.split(' ');
    const [file = '', name = ''] = id.split('#');
    const rest = { language: 'any', line: 1, endLine: 1, exported: true, fingerprint: '' };
    return { id, file, name, kind: kind as SymbolKind, ...rest };
  });
  const cascade = createCascade(nodes, () => new Set(imported));
  const answer = cascade({ file: 'app/main', name: 'run', relation: 'calls', member: true, ...question });
  return answer && [answer.method, ...answer.candidates.map((node) => node.id)];
}

test('the nearest candidate wins: same file, then an imported file, then the same directory', () => {
  const symbols = ['app/main#A.run', 'lib/b#B.run', 'app/c#C.run', 'far/d#D.run'];
  expect(guess(symbols, {}, ['lib/b'])).toEqual(['same-file', 'app/main#A.run']);
  expect(guess(symbols.slice(1), {}, ['lib/b'])).toEqual(['import-path', 'lib/b#B.run']);
  expect(guess(symbols.slice(1))).toEqual(['same-directory', 'app/c#C.run']);
  expect(guess(symbols.slice(3))).toEqual(['unique', 'far/d#D.run']);
});

test('a receiver named like a class breaks a tie', () =>
  expect(guess(['x/a#JobQueue.run', 'x/b#Task.run'], { owner: 'job_queue' })).toEqual([
    'parent-scope',
    'x/a#JobQueue.run',
  ]));

test('a call prefers what can be called', () =>
  expect(guess(['x/a#run variable', 'x/b#run function'], { member: false })).toEqual(['kind', 'x/b#run']));

test('a tie keeps all the nearest candidates', () =>
  expect(guess(['app/a#A.run', 'app/b#B.run', 'far/c#C.run'])).toEqual([
    'same-directory',
    'app/a#A.run',
    'app/b#B.run',
  ]));

test('members and top-level symbols never stand in for each other', () => {
  expect(guess(['x/a#run function'])).toBeUndefined();
  expect(guess(['x/a#A.run'], { member: false })).toBeUndefined();
});
